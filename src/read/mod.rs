//! Turns bytes into a [`Doc`]: `input` unpacks them, `scan` keeps what matters of a stream of any
//! size, and `clean` undoes what terminals and loggers did to it. Knows no framework's messages.

mod clean;
mod input;
mod log;
mod scan;

#[cfg(test)]
pub(crate) use clean::doc_of;
pub(crate) use clean::{
    Doc, Line, Span, clean, is_filler, squeezed, strip_escapes, whole_words, without_prefix,
};
pub use input::looks_binary;

pub use log::Log;
pub(crate) use log::{Origin, SourceLine};
pub(crate) use scan::{MAX_VERBATIM, Reader, Triggers};
