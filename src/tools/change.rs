//! A change to a job, before it is put into any tool's words.

use crate::vocab::{Fix, Key};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Set(Key, To),
    /// A tool's own way to make a fix. A fix that has several forms asks for one of those below.
    For(Fix),

    // Forms of chunking.
    ChunkLoss,
    /// Encodes, decodes or enlarges an image in tiles.
    Tile,
    /// Makes the tiles smaller, where there are tiles already.
    ShrinkTiles,
    KeepSparse,
    /// Chunks a computation of any other kind.
    ChunkAnything,

    QuantizeCache,
    /// Keeps what a backward pass needs in RAM.
    OffloadActivations,
    /// Moves offloaded state from RAM to a disk.
    OffloadToDisk,
    /// Pins less host memory.
    Unpin,
    /// Has the optimizer update without a temporary copy of its state.
    UpdateInPlace,
    /// Frees an earlier model, where `For(ReleaseReferences)` frees what steps leave behind.
    DropModel,
    /// Removes a cap that is no share of the device.
    LiftCap,
    /// An expression for the memory in use.
    ReadMemory,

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
    /// Half of what it is now, which the log does not say.
    Half,
    Double,
    /// In a row, whichever value is wanted.
    Any,
}

pub(crate) const fn on(key: Key) -> Change {
    Change::Set(key, To::On)
}

pub(crate) const fn off(key: Key) -> Change {
    Change::Set(key, To::Off)
}

pub(crate) const fn any(key: Key) -> Change {
    Change::Set(key, To::Any)
}

impl Change {
    pub(crate) fn count(key: Key, count: u64) -> Self {
        Self::Set(key, To::Number(count as f64))
    }
}
