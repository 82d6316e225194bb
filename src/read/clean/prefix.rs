//! Finds what launchers, loggers and containers put in front of each line.

mod known;
mod learned;

use std::hash::BuildHasher;
use std::num::NonZeroU64;

use crate::read::log::{Origin, SourceLine};

/// No real stack of prefixes is deeper.
const MAX_LAYERS: usize = 12;

/// A rank stands within so many bytes of its line's start.
const MAX_RANK_DEPTH: usize = 96;

/// What stands before the text of a line, and what it says about the writer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prefix {
    pub(super) len: usize,
    pub(super) rank: Option<u32>,
    /// Equal for the lines of one process.
    pub(super) writer: Option<NonZeroU64>,
    /// A program wrote the prefix, so the line is not a person's sentence.
    pub(super) logged: bool,
}

impl Prefix {
    fn name_writer(&mut self, name: &str) {
        let hash = foldhash::fast::FixedState::default().hash_one(name);
        self.writer = NonZeroU64::new(hash);
    }

    fn take_known(&mut self, line: &str) {
        for _ in 0..MAX_LAYERS {
            let rest = &line[self.len..];
            let Ok((after, layer)) = known::layer(rest.trim_start()) else { return };
            self.len = line.len() - after.strip_prefix(' ').unwrap_or(after).len();
            self.logged |= layer != known::Layer::Quote;
            match layer {
                known::Layer::Rank(digits) => {
                    self.rank = digits.parse().ok();
                    self.name_writer(digits);
                }
                known::Layer::Process(name) => self.name_writer(name),
                known::Layer::Quote | known::Layer::Logger => {}
            }
        }
    }
}

/// The rank that a line's prefix names.
pub(in crate::read) fn rank_of(line: &[u8]) -> Option<u32> {
    let mut prefix = Prefix::default();
    prefix.take_known(line[..line.len().min(MAX_RANK_DEPTH)].utf8_chunks().next()?.valid());
    prefix.rank
}

/// The line without the prefixes that are known on sight.
pub(crate) fn without_prefix(line: &str) -> &str {
    let mut prefix = Prefix::default();
    prefix.take_known(line);
    &line[prefix.len..]
}

/// The prefix of each line.
pub(super) fn find(lines: &[SourceLine]) -> Vec<Prefix> {
    let is_log = |line: &SourceLine| matches!(line.origin, Origin::Unknown | Origin::Output);
    let mut prefixes = vec![Prefix::default(); lines.len()];
    for (line, prefix) in lines.iter().zip(&mut prefixes).filter(|(line, _)| is_log(line)) {
        prefix.take_known(&line.text);
    }
    for _ in 0..MAX_LAYERS {
        let rests = lines.iter().zip(&prefixes).map(|(line, prefix)| &line.text[prefix.len..]);
        let Some(shape) = learned::repeated_prefix(rests) else { break };
        for (line, prefix) in lines.iter().zip(&mut prefixes) {
            let rest = &line.text[prefix.len..];
            let Some(len) = shape.matched_len(rest) else { continue };
            if shape.names_a_writer() && prefix.writer.is_none() {
                prefix.name_writer(rest[..len].trim());
            }
            prefix.len += len;
            prefix.take_known(&line.text);
        }
    }
    prefixes
}
