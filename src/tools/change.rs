//! A change to a job, before it is put into any tool's words.

use crate::vocab::{Fix, Key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Set(Key, To),
    /// Code that each tool has its own version of.
    Snippet(Recipe),
    /// A variable in front of the job's command.
    Env(&'static str, To),
    /// A command that needs no tool, and the setting whose value is its last argument.
    Command(&'static str, Option<Key>),
}

/// The value that a setting is to have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum To {
    Number(f64),
    On,
    Off,
    Word(&'static str),
    /// A number that the log gives no way to work out. In a row, whichever value is wanted.
    Any,
}

impl Change {
    pub(crate) const fn usual(fix: Fix) -> Self {
        Self::Snippet(Recipe::For(fix))
    }

    pub(crate) fn count(key: Key, count: u64) -> Self {
        Self::Set(key, To::Number(count as f64))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipe {
    /// The usual form of a fix.
    For(Fix),
    DropModel,
    /// Chunks a computation of any kind, where the usual switches are for losses and images.
    ChunkAnything,
    /// Removes a cap that is no share of the device.
    LiftCap,
    /// An expression for the memory in use.
    ReadMemory,
}
