//! A stretch of a large text, with the lines of interest in it.

use std::ops::Range;

use super::piece::{Piece, line_at};
use super::spotter::Spot;
use super::tally::Signature;

/// Bytes kept on each side of a line that states a fact, for its heading or its value.
const MARGINS: [usize; 2] = [300, 120];

/// Why a block is kept, least first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worth {
    #[default]
    None,
    Copy,
    /// A known message in a new manner, or as the last of a run, may be the one that was fatal.
    NewManner,
    NewMessage,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub(super) piece: Piece,
    pub(super) worth: Worth,
    pub(super) failures: Vec<(Range<usize>, Signature)>,
    pub(super) spots: Vec<(Spot, Range<usize>)>,
}

impl Block {
    /// Whether the line that starts at `start` does.
    pub(super) fn holds_failure(&self, start: usize) -> bool {
        self.failures.binary_search_by_key(&start, |(line, _)| line.start).is_ok()
    }

    /// Each spotted line with its margins. Failures are left out, since they are counted apart.
    pub(super) fn facts(&self) -> impl Iterator<Item = (Spot, Range<usize>)> {
        let text = &self.piece.bytes[..];
        self.spots.iter().filter(|(_, line)| !self.holds_failure(line.start)).map(
            move |(spot, line)| {
                let next = self.failures.partition_point(|(failure, _)| failure.start < line.start);
                let floor = next.checked_sub(1).map_or(0, |nth| self.failures[nth].0.end);
                let ceiling =
                    self.failures.get(next).map_or(text.len(), |(failure, _)| failure.start);
                let start = match line.start.checked_sub(MARGINS[0]) {
                    Some(at) => line_at(text, at).end.min(line.start),
                    None => 0,
                };
                let end = match line.end + MARGINS[1] {
                    at if at < text.len() => line_at(text, at).start.max(line.end + 1),
                    _ => text.len(),
                };
                (*spot, start.max(floor)..end.min(ceiling))
            },
        )
    }
}
