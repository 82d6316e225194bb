//! The reader, handed the words that the parser looks for.

use std::fmt;
use std::sync::LazyLock;

use crate::read::{Log, Reader, Triggers};
use crate::{job, parse};

/// Reads one input, in pieces of any size, into a [`Log`].
///
/// The result does not depend on how the input was divided.
pub struct Scanner(Reader);

impl Scanner {
    /// A scanner that has read nothing.
    pub fn new() -> Self {
        static TRIGGERS: LazyLock<Triggers> = LazyLock::new(|| parse::triggers(&job::names()));
        Self(Reader::new(&TRIGGERS))
    }

    /// Reads the next piece of the input.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.0.feed(bytes);
    }

    /// Whether what it has read so far, once unpacked, is something other than a log.
    pub fn is_binary(&self) -> bool {
        self.0.is_binary()
    }

    /// The log so far, for an input that may go on.
    pub fn snapshot(&self) -> Log {
        self.0.snapshot()
    }

    /// Ends the input.
    pub fn finish(self) -> Log {
        self.0.finish()
    }
}

impl Default for Scanner {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scanner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanner").finish_non_exhaustive()
    }
}
