//! Finds the lines of a large text that may state a fact about the job, and rules out failures.
//!
//! Their words are too many and too short to look for at speed. But a log repeats a few forms of line
//! with other figures, so each form is searched once, and known by a hash after that.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::fast::FixedState;

use super::Triggers;

const FORMS: usize = 1 << 13;

/// A log of ever new lines is searched for this many bytes, and then for one in so many.
const SEARCHED_FREELY: u64 = 32 << 20;
const SEARCHED_SHARE: u64 = 8;

/// A shorter word is also part of others, and counts only by itself.
const LONG_WORD: usize = 7;

/// What a line was found to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    /// Its longest trigger, and whether that is given a value.
    pub(super) topic: (u16, bool),
    /// Equal for lines with the same letters.
    pub(super) kind: u32,
    pub(super) is_launch: bool,
}

#[derive(Clone, Copy, Default)]
struct Verdict {
    spot: Option<Spot>,
    may_fail: bool,
}

#[derive(Clone)]
pub(super) struct Spotter {
    /// The triggers of failures, then of launches, then the rest.
    words: Arc<AhoCorasick>,
    failures: usize,
    launches: usize,
    forms: Vec<(u64, Verdict)>,
    read: u64,
    searched: u64,
}

/// Case, figures and the joints of names make no difference.
fn fold(text: &[u8]) -> Vec<u8> {
    let folded = |&byte: &u8| match byte {
        b'-' | b' ' => b'_',
        b'0'..=b'9' => b'0',
        _ => byte.to_ascii_lowercase(),
    };
    text.iter().map(folded).collect()
}

/// A hash in which all digits are alike. Of a byte with bit 6 clear, only the upper half counts.
fn form_of(line: &[u8]) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    let mix = |hash: u64, word: &[u8; 8]| {
        let word = u64::from_le_bytes(*word);
        let kept = word & ((0xf0 * ONES) | (((word >> 6) & ONES) * 0x0f));
        (hash.rotate_left(23) ^ kept).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let (words, rest) = line.as_chunks();
    let last = line
        .last_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|nth| rest.get(nth).copied().unwrap_or(0)));
    mix(words.iter().fold(line.len() as u64, mix), &last)
}

impl Spotter {
    pub(super) fn new(triggers: &Triggers) -> Option<Self> {
        let named =
            triggers.context.iter().map(|word| fold(word.trim_start_matches('-').as_bytes()));
        let joined =
            named.clone().map(|word| word.into_iter().filter(|&byte| byte != b'_').collect());
        let mut context: Vec<Vec<u8>> =
            named.chain(joined).filter(|word| !word.is_empty()).collect();
        context.sort_unstable();
        context.dedup();
        let words = triggers
            .failures
            .iter()
            .chain(&triggers.launches)
            .map(|word| fold(word.as_bytes()))
            .chain(context);
        let words =
            AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(words).ok()?;
        Some(Self {
            words: Arc::new(words),
            failures: triggers.failures.len(),
            launches: triggers.launches.len(),
            forms: vec![Default::default(); FORMS],
            read: 0,
            searched: 0,
        })
    }

    /// The first and the last line of each kind in `text`, and whether any may hold a failure.
    pub(super) fn spot(&mut self, text: &[u8]) -> (Vec<(Spot, Range<usize>)>, bool) {
        self.read += text.len() as u64;
        let mut found: Vec<(Spot, [Range<usize>; 2])> = Vec::new();
        let (mut start, mut may_fail) = (0, false);
        for end in memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]) {
            let verdict = self.recall(&text[start..end]);
            may_fail |= verdict.may_fail;
            if let Some(spot) = verdict.spot {
                match found.iter_mut().rfind(|(known, _)| *known == spot) {
                    Some((_, [_, last])) => *last = start..end,
                    None => found.push((spot, [start..end, start..end])),
                }
            }
            start = end + 1;
        }
        let mut lines: Vec<_> =
            found.into_iter().flat_map(|(spot, ends)| ends.map(|line| (spot, line))).collect();
        lines.sort_by_key(|(_, line)| line.start);
        lines.dedup();
        (lines, may_fail)
    }

    fn recall(&mut self, line: &[u8]) -> Verdict {
        let form = form_of(line);
        let slot = (form >> (64 - FORMS.ilog2())) as usize;
        if self.forms[slot].0 != form {
            if self.searched > SEARCHED_FREELY + self.read / SEARCHED_SHARE {
                return Verdict { spot: None, may_fail: true };
            }
            self.searched += line.len() as u64;
            self.forms[slot] = (form, self.search(line));
        }
        self.forms[slot].1
    }

    fn search(&self, line: &[u8]) -> Verdict {
        let mut text = fold(line);
        let is_letter =
            |at: Option<usize>| at.and_then(|at| line.get(at)).is_some_and(u8::is_ascii_alphabetic);
        let stands = |hit: &aho_corasick::Match| {
            let ends_word = !is_letter(Some(hit.end() - 1)) || !is_letter(Some(hit.end()));
            let starts_word =
                !line[hit.start()].is_ascii_lowercase() || !is_letter(hit.start().checked_sub(1));
            hit.len() >= LONG_WORD || starts_word && ends_word
        };
        let is_assigned = |hit: &aho_corasick::Match| {
            let next = line[hit.end()..].iter().find(|byte| !b" \"'".contains(byte));
            line[..hit.start()].ends_with(b"-") || next.is_some_and(|byte| b":=|".contains(byte))
        };
        let (mut may_fail, mut is_launch, mut best) = (false, false, None);
        for hit in self.words.find_overlapping_iter(&text) {
            let nth = hit.pattern().as_usize();
            may_fail |= nth < self.failures;
            if nth >= self.failures && stands(&hit) {
                is_launch |= nth < self.failures + self.launches;
                best = best.max(Some((is_assigned(&hit), hit.len(), nth as u16)));
            }
        }
        text.retain(u8::is_ascii_lowercase);
        let kind = FixedState::default().hash_one(text) as u32;
        let spot =
            best.map(|(is_assigned, _, nth)| Spot { topic: (nth, is_assigned), kind, is_launch });
        Verdict { spot, may_fail }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spotted(text: &str) -> Vec<&str> {
        let triggers = Triggers { context: vec!["bs", "batch_size"], ..Triggers::default() };
        let (found, _) = Spotter::new(&triggers).unwrap().spot(text.as_bytes());
        found.into_iter().map(|(_, line)| &text[line]).collect()
    }

    #[test]
    fn a_name_is_found_in_any_spelling_and_a_short_one_only_whole() {
        assert_eq!(
            spotted("--batch-size 8\nBatchSize=8\njobs: 3\nbs=4"),
            ["--batch-size 8", "BatchSize=8", "bs=4"]
        );
    }

    #[test]
    fn a_failure_is_not_ruled_out_by_a_line_that_differs_only_in_figures() {
        let mut spotter =
            Spotter::new(&Triggers { failures: vec!["signal 9"], ..Triggers::default() }).unwrap();
        let verdicts =
            ["all well", "by signal 6", "by signal 9"].map(|line| spotter.spot(line.as_bytes()).1);
        assert_eq!(verdicts, [false, true, true]);
    }

    #[test]
    fn of_lines_that_differ_in_figures_the_first_and_the_last_are_kept() {
        assert_eq!(spotted("bs=4\nbs=8\nbs=16\nbs=32"), ["bs=4", "bs=32"]);
    }
}
