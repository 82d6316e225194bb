//! What is kept of one input: all of a small one, and excerpts of a large one.

use std::borrow::Cow;

use super::strip_escapes;
use crate::vocab::Text;

/// The lines of one input that matter for a diagnosis. A [`Scanner`](crate::Scanner) makes one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub(crate) name: Option<String>,
    /// In the order of the input.
    pub(crate) lines: Vec<SourceLine>,
    /// What could not be read, or was dropped at a limit.
    pub(crate) notes: Vec<Text>,
    /// Some or all of it could not be read, so finding nothing in it means nothing.
    pub(crate) is_incomplete: bool,
    pub(crate) is_binary: bool,
    /// The number of a line with repeats, and each rank that wrote one of those.
    pub(crate) counted_ranks: Vec<(u64, u32)>,
    /// The number of the heading of a traceback that was kept whole among dropped lines.
    pub(crate) unbroken_traceback: Option<u64>,
    /// The input as it came, if it is small enough to be a file that someone wrote.
    pub(crate) verbatim: Option<Vec<u8>>,
}

impl Log {
    /// Gives the log the name by which evidence will cite it, usually its path.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Whether it proved to be something other than a log, such as a compressed checkpoint.
    pub fn is_binary(&self) -> bool {
        self.is_binary
    }

    /// The lines that were kept, as a terminal would show them, each with the number that evidence
    /// cites. Blank ones are left out, and those that were packed into one share a number.
    pub fn lines(&self) -> impl Iterator<Item = (u64, Cow<'_, str>)> {
        self.lines.iter().map(|line| (line.number, strip_escapes(&line.text)))
    }

    pub(super) fn renumber(&mut self, number_of: impl Fn(u64) -> u64) {
        let lines = self.lines.iter_mut().map(|line| &mut line.number);
        let counted = self.counted_ranks.iter_mut().map(|(number, _)| number);
        lines
            .chain(counted)
            .chain(&mut self.unbroken_traceback)
            .for_each(|number| *number = number_of(*number));
    }
}

/// A decoded but uncleaned line, without its `\n` or `\r`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SourceLine {
    /// Counted from 1 in the original input. Lines that were packed into one (by carriage returns,
    /// or inside a JSON string) share a number.
    pub(crate) number: u64,
    pub(crate) text: String,
    pub(crate) origin: Origin,
    /// How many further lines like this one, but for their digits, were counted and dropped.
    pub(crate) repeats: u64,
    /// Lines were dropped between the previous line and this one.
    pub(crate) follows_gap: bool,
}

/// What the container of a line says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Plain text, which may be anything.
    Unknown,
    /// A program wrote it: a notebook's output, or a JSON log record.
    Output,
    /// The source of a notebook's code cell.
    CodeCell,
    /// The source of a notebook's text cell.
    TextCell,
}

impl SourceLine {
    pub(crate) fn new(number: u64, text: &str, origin: Origin) -> Self {
        Self { number, text: text.to_owned(), origin, repeats: 0, follows_gap: false }
    }
}

/// Past this many lines, those shorter than this are run together.
const MANY_LINES: usize = 30_000;
const TINY_LINE: usize = 24;

/// Adds a line. Each costs far more than a few bytes of text, so a flood of tiny ones is packed.
pub(crate) fn push_line(lines: &mut Vec<SourceLine>, line: SourceLine) {
    let is_flood = lines.len() >= MANY_LINES && line.text.len() < TINY_LINE && !line.follows_gap;
    match lines.last_mut().filter(|last| is_flood && last.text.len() < 2 * TINY_LINE) {
        Some(last) => {
            last.text.extend([" ", &line.text]);
            last.repeats += line.repeats;
        }
        None => lines.push(line),
    }
}
