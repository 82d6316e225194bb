//! The conditions under which a row is advised.

use super::Tool;
use crate::vocab::{Clue, DeviceKind, Key, Kind, Phase, Resource, Role, Version};

#[derive(Clone, Copy, Debug)]
pub(crate) enum When {
    Has(Clue),
    /// The log has one of these phrases, whatever their case and spacing.
    Shows(&'static [&'static str]),
    /// A frame of the traceback, read as `path|function|source`, has one of these.
    Under(&'static [&'static str]),
    In(Phase),
    /// The failure is of this kind.
    Is(Kind),
    Device(DeviceKind),
    OutOf(Resource),
    Job(Role),
    /// A switch is on, by the log or by default.
    Uses(Key),
    /// The log names a language model.
    NamesModel,
    /// Nothing has run yet, and nothing names a tool or a script.
    Unnamed,
    /// The log has a traceback or a command.
    Traced,
    /// The job was killed, which names no framework.
    Killed,
    /// The job has more than one device, as far as anything shows.
    ManyDevices,
    With(&'static Tool),
    /// Nothing shows the tool to be older. Its negation is for a release known to be older.
    Since(Version),
    /// The tool is known to be no older.
    SurelySince(Version),
    /// The failure's message is the tool's own.
    Reports,
    Not(&'static When),
    All(&'static [When]),
    Either(&'static [When]),
}

impl When {
    pub(crate) fn names_a_frame(&self) -> bool {
        match self {
            Self::Under(_) => true,
            Self::All(others) | Self::Either(others) => others.iter().any(Self::names_a_frame),
            _ => false,
        }
    }

    /// The words in a log that decide it.
    pub(crate) fn phrases(&self) -> Vec<&'static str> {
        match *self {
            Self::Shows(phrases) => phrases.to_vec(),
            Self::Not(other) => other.phrases(),
            Self::All(others) | Self::Either(others) => {
                others.iter().flat_map(Self::phrases).collect()
            }
            _ => Vec::new(),
        }
    }
}
