//! Keeps the lines that the spotter finds: of each kind the first, and the last before each failure.

use std::collections::{BTreeMap, VecDeque};

use super::piece::Piece;
use super::spotter::Spot;

/// Bytes that are kept since the last new failure, and of all that came before it.
const MAX_LEN: usize = 256 * 1024;

/// Lines with one trigger. A common word so crowds out nothing but itself.
const MAX_OF_A_TOPIC: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Context {
    sealed: Lines,
    topics: BTreeMap<(u16, bool), Lines>,
    len: usize,
}

/// In the order of the text, each with its kind.
#[derive(Clone, Default)]
struct Lines {
    lines: VecDeque<(u32, Piece)>,
    len: usize,
}

impl Lines {
    fn push(&mut self, kind: u32, line: Piece) {
        self.len += line.size();
        self.lines.push_back((kind, line));
    }

    /// Returns the size of what was dropped.
    fn remove(&mut self, nth: usize) -> usize {
        let size = self.lines.remove(nth).map_or(0, |(_, line)| line.size());
        self.len -= size;
        size
    }

    fn remove_middle(&mut self) -> usize {
        self.remove(self.lines.len() / 2)
    }
}

impl Context {
    pub(super) fn add(&mut self, Spot { topic, kind, .. }: Spot, line: Piece) {
        let known = self.topics.entry(topic).or_default();
        let mut alike = known.lines.iter().enumerate().filter(|(_, (other, _))| *other == kind);
        match alike.nth(1) {
            Some((last, _)) => self.len -= known.remove(last),
            None if known.lines.len() >= MAX_OF_A_TOPIC => self.len -= known.remove_middle(),
            None => {}
        }
        self.len += line.size();
        known.push(kind, line);
        while self.len > MAX_LEN
            && let Some(largest) = self.topics.values_mut().max_by_key(|known| known.len)
        {
            self.len -= largest.remove_middle();
        }
    }

    /// What is kept so far belongs to a failure, and no later line takes its place.
    pub(super) fn seal(&mut self) {
        let topics = std::mem::take(&mut self.topics).into_values();
        topics.flat_map(|known| known.lines).for_each(|(kind, line)| self.sealed.push(kind, line));
        self.len = 0;
        while self.sealed.len > 2 * MAX_LEN {
            self.sealed.remove_middle();
        }
    }

    pub(super) fn into_pieces(self) -> impl Iterator<Item = Piece> {
        self.topics
            .into_values()
            .chain([self.sealed])
            .flat_map(|known| known.lines)
            .map(|(_, line)| line)
    }
}
