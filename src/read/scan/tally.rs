//! Counts lines that have the same words, whatever their figures.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// How many lower-case letters of a line, from its trigger on, tell it from others.
const COMPARED: usize = 32;

/// Kinds of line beyond this many all count as seen.
const MAX_KINDS: usize = 16 * 1024;

/// Equal for lines that are alike.
pub(super) type Signature = u64;

/// How many bytes before a trigger show in what manner it was printed: raised, or caught and logged.
const LEAD: usize = 24;

/// Of the trigger at `at` with the words before it in its line.
pub(super) fn manner(line: &[u8], at: usize, message: Signature) -> Signature {
    message.rotate_left(1) ^ signature(&line[at.saturating_sub(LEAD)..at])
}

/// Of the text from a trigger to the end of its line.
pub(super) fn signature(text: &[u8]) -> Signature {
    let mut kept = [0; COMPARED];
    let mut len = 0;
    for &byte in text {
        kept[len] = byte;
        // Units change with the figures, so only lower-case words count.
        len += usize::from(byte.is_ascii_lowercase() || !byte.is_ascii());
        if len == COMPARED {
            break;
        }
    }
    FixedState::default().hash_one(&kept[..len])
}

#[derive(Clone, Default)]
pub(super) struct Tally(foldhash::HashMap<Signature, u64>);

impl Tally {
    /// Counts lines, and returns how many like them there have been.
    pub(super) fn add(&mut self, signature: Signature, lines: u64) -> u64 {
        if self.0.len() >= MAX_KINDS && !self.0.contains_key(&signature) {
            return u64::MAX;
        }
        let count = self.0.entry(signature).or_insert(0);
        *count += lines;
        *count
    }

    pub(super) fn take(&mut self, signature: Signature) -> u64 {
        self.0.remove(&signature).unwrap_or(0)
    }
}
