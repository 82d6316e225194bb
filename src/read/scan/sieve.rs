//! Finds several hundred literals, in any case, at the speed of finding a few.
//!
//! aho-corasick's vectorised search takes 64 literals at most, and only in their own case. So this
//! reads four bytes at every third position, and any six bytes hold one such reading. Each
//! literal is represented by the six that are rarest in the start of the input.

/// The words that mark a line of a large input as worth keeping. Those under six bytes are not found.
pub(crate) type Triggers = &'static [(String, Mark)];

const GRAM: usize = 4;
const STRIDE: usize = 3;

/// The shortest literal that cannot fall between two looks.
const MIN_TRIGGER: usize = GRAM + STRIDE - 1;

const SLOTS: usize = 1 << 15;

/// Looks that are made between two branches.
const BATCH: usize = 8;

/// What a literal marks. The values are bits of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Failure = 1,
    Context = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hit {
    pub(super) start: usize,
    pub(super) mark: Mark,
}

pub(super) struct Sieve {
    marks: Box<[u8; SLOTS]>,
    /// Sorted by gram, and failures first.
    candidates: Vec<Candidate>,
}

struct Candidate {
    gram: u32,
    /// Of the gram in the literal.
    offset: usize,
    literal: &'static [u8],
    mark: Mark,
}

/// The four bytes at `at`, with letters in lower case.
fn gram(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]) | 0x2020_2020
}

fn slot(gram: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
}

impl Sieve {
    pub(super) fn new<'a>(triggers: Triggers, sample: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts = vec![0u32; SLOTS];
        for text in sample {
            (0..text.len().saturating_sub(GRAM))
                .step_by(STRIDE)
                .for_each(|at| counts[slot(gram(text, at))] += 1);
        }
        let mut sieve = Self { marks: Box::new([0; SLOTS]), candidates: Vec::new() };
        let literals = triggers.iter().map(|(literal, mark)| (literal.as_bytes(), *mark));
        for (literal, mark) in literals.filter(|(literal, _)| literal.len() >= MIN_TRIGGER) {
            let frequency = |&start: &usize| {
                (start..start + STRIDE).map(|at| counts[slot(gram(literal, at))]).sum::<u32>()
            };
            let rarest = (0..=literal.len() - MIN_TRIGGER).min_by_key(frequency).unwrap_or(0);
            for offset in rarest..rarest + STRIDE {
                let gram = gram(literal, offset);
                sieve.marks[slot(gram)] |= mark as u8;
                sieve.candidates.push(Candidate { gram, offset, literal, mark });
            }
        }
        sieve.candidates.sort_by_key(|candidate| (candidate.gram, candidate.mark as u8));
        sieve
    }

    /// A literal that starts at or after `from`. None that was passed over lies wholly before it.
    pub(super) fn find(&self, text: &[u8], from: usize, wants_context: bool) -> Option<Hit> {
        let wanted = Mark::Failure as u8 | if wants_context { Mark::Context as u8 } else { 0 };
        let marks = |bytes: &[u8], at: usize| self.marks[slot(gram(bytes, at))];
        let mut at = from;
        while at + GRAM <= text.len() {
            while let Some(batch) = text[at..].first_chunk::<{ BATCH * STRIDE + GRAM }>() {
                if (0..BATCH).fold(0, |all, nth| all | marks(batch, nth * STRIDE)) & wanted != 0 {
                    break;
                }
                at += BATCH * STRIDE;
            }
            let end = (at + BATCH * STRIDE).min(text.len() + 1 - GRAM);
            let mut suspects =
                (at..end).step_by(STRIDE).filter(|&at| marks(text, at) & wanted != 0);
            if let Some(hit) = suspects.find_map(|at| self.verify(text, from, at, wanted)) {
                return Some(hit);
            }
            at += BATCH * STRIDE;
        }
        None
    }

    fn verify(&self, text: &[u8], from: usize, at: usize, wanted: u8) -> Option<Hit> {
        let gram = gram(text, at);
        let first = self.candidates.partition_point(|candidate| candidate.gram < gram);
        self.candidates[first..].iter().take_while(|candidate| candidate.gram == gram).find_map(
            |candidate| {
                let start = at
                    .checked_sub(candidate.offset)
                    .filter(|&start| start >= from && candidate.mark as u8 & wanted != 0)?;
                let found = text.get(start..start + candidate.literal.len())?;
                found
                    .eq_ignore_ascii_case(candidate.literal)
                    .then_some(Hit { start, mark: candidate.mark })
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sieve_for(literal: &str, mark: Mark) -> Sieve {
        Sieve::new(vec![(literal.to_owned(), mark)].leak(), std::iter::empty())
    }

    #[test]
    fn finds_a_trigger_at_every_alignment_and_in_any_case() {
        for trigger in ["Killed", "内存不足", "out of memory"] {
            let sieve = sieve_for(trigger, Mark::Failure);
            for padding in 0..BATCH * STRIDE {
                let text = ".".repeat(40 + padding) + &trigger.to_ascii_uppercase();
                assert!(sieve.find(text.as_bytes(), 0, false).is_some(), "{text}");
            }
        }
    }

    #[test]
    fn context_is_found_only_when_wanted() {
        let sieve = sieve_for("batch_size", Mark::Context);
        assert_eq!(
            sieve.find(b"a batch_size of 8", 0, true),
            Some(Hit { start: 2, mark: Mark::Context })
        );
        assert_eq!(sieve.find(b"a batch_size of 8", 0, false), None);
    }
}
