//! Where a fact stands.

/// A place in the original input, and the text there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cite {
    pub(crate) file: Option<String>,
    pub(crate) line: u64,
    pub(crate) quote: String,
}
