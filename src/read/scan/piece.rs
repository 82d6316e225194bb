//! A part of a large text, and where it stood.

use std::ops::Range;

use memchr::memchr_iter;

#[derive(Clone, Default)]
pub(super) struct Piece {
    pub(super) offset: u64,
    /// The number of its first line.
    pub(super) number: u64,
    pub(super) bytes: Vec<u8>,
}

impl Piece {
    pub(super) fn part(&self, range: Range<usize>) -> Self {
        Self {
            offset: self.offset + range.start as u64,
            number: self.number + memchr_iter(b'\n', &self.bytes[..range.start]).count() as u64,
            bytes: self.bytes[range].to_vec(),
        }
    }

    pub(super) fn end(&self) -> u64 {
        self.offset + self.bytes.len() as u64
    }

    /// What it costs to keep.
    pub(super) fn size(&self) -> usize {
        self.bytes.len() + size_of::<Self>()
    }
}

/// The line of `text` that holds `at`, with its end.
pub(super) fn line_at(text: &[u8], at: usize) -> Range<usize> {
    let start = memchr::memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
    start..memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |end| at + end + 1)
}

/// Puts pieces in order, and makes one of those that touch or overlap.
pub(super) fn join(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.sort_by_key(|piece| piece.offset);
    pieces.dedup_by(|next, kept| {
        let overlap = kept.end().checked_sub(next.offset);
        let beyond = overlap.and_then(|len| next.bytes.get(len as usize..));
        kept.bytes.extend_from_slice(beyond.unwrap_or_default());
        overlap.is_some()
    });
    pieces
}
