//! How the command ends, and how it says what went wrong.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use whyoom::Report;

/// What the exit status says, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    NoFailure = 0,
    OutOfMemory = 1,
    Trouble = 2,
}

impl Outcome {
    pub(crate) fn of(report: &Report) -> Self {
        if report.has_unreadable_input() {
            Self::Trouble
        } else if report.ran_out_of_memory() {
            Self::OutOfMemory
        } else {
            Self::NoFailure
        }
    }

    /// Nothing was read. Says so, unless the reason has been given.
    pub(crate) fn with_no_log(self) -> Self {
        if self == Self::NoFailure {
            complain("found no log to read");
        }
        Self::Trouble
    }
}

/// Says something on standard error, if anyone is there. A file's name can hold escape sequences.
pub(crate) fn complain(message: impl Display) {
    let message = message.to_string().replace(char::is_control, "?");
    let _ = writeln!(io::stderr(), "whyoom: {message}");
}

/// Adds a file's name to an error about it.
pub(crate) fn about(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
