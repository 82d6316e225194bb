//! Follows one process through its traceback, which those of hundreds of others can spread over more
//! text than is kept around a failure.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::piece::{Piece, line_at};

/// A traceback is followed through this many bytes of text, and this many are kept of it.
const REACH: u64 = 64 << 20;
const MAX_LEN: usize = 64 * 1024;

static HEADING: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("Traceback (most"));

/// A prefix names the process within this many bytes.
const MAX_PREFIX: usize = 160;

#[derive(Clone, Default)]
pub(super) struct Follower {
    /// The word before the traceback's heading, while it is being followed.
    writer: Option<(Vec<u8>, u64)>,
    lines: Vec<Piece>,
    len: usize,
    is_done: bool,
}

impl Follower {
    /// The first traceback stays that ends in a line, given by its start, that `holds_failure`.
    pub(super) fn read(&mut self, block: &Piece, holds_failure: impl Fn(usize) -> bool) {
        let text = &block.bytes[..];
        let mut from = 0;
        while !self.is_done {
            self.writer.take_if(|(_, since)| block.offset > *since + REACH || self.len > MAX_LEN);
            let Some((writer, _)) = &self.writer else {
                let Some(heading) = HEADING.find(&text[from..]) else { return };
                let line = line_at(text, from + heading);
                let prefix = &text[line.start..from + heading];
                let start = prefix
                    .trim_ascii_end()
                    .iter()
                    .rposition(|&byte| byte == b' ')
                    .map_or(0, |space| space + 1);
                let word = Some(&prefix[start..])
                    .filter(|word| word.len() <= MAX_PREFIX && word.iter().any(u8::is_ascii_digit));
                self.writer = word.map(|word| (word.to_vec(), block.offset));
                (self.len, from) = (0, line.end);
                self.lines = Vec::from_iter(word.map(|_| block.part(line)));
                continue;
            };
            let Some(at) = memmem::find(&text[from..], writer).map(|at| from + at) else { return };
            let line = line_at(text, at);
            from = line.end;
            if at - line.start > MAX_PREFIX || at > line.start && text[at - 1] != b' ' {
                continue;
            }
            let is_indented = text.get(at + writer.len()).is_some_and(u8::is_ascii_whitespace);
            self.is_done = !is_indented && holds_failure(line.start);
            if !is_indented {
                self.writer = None;
            } else {
                self.len += line.len();
                self.lines.push(block.part(line));
            }
        }
    }

    pub(super) fn into_pieces(self) -> Vec<Piece> {
        if self.is_done { self.lines } else { Vec::new() }
    }
}
