//! Finds several hundred literals, in any case, at the speed of finding a few.
//!
//! aho-corasick's vectorised search takes 64 literals at most, and only in their own case. So this
//! reads four bytes at every third position, and any six bytes hold one such reading. Each
//! literal is represented by the six that are rarest in the start of the input.

const GRAM: usize = 4;
const STRIDE: usize = 3;

/// The shortest literal that cannot fall between two looks.
const MIN_TRIGGER: usize = GRAM + STRIDE - 1;

const SLOTS: usize = 1 << 15;

/// Looks that are made between two branches.
const BATCH: usize = 8;

pub(super) struct Sieve {
    is_suspect: Box<[bool; SLOTS]>,
    /// Sorted by gram.
    candidates: Vec<Candidate>,
}

struct Candidate {
    gram: u32,
    /// Of the gram in the literal.
    offset: usize,
    literal: &'static [u8],
}

/// The four bytes at `at`, with letters in lower case.
fn gram(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]) | 0x2020_2020
}

fn slot(gram: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
}

impl Sieve {
    /// Literals under six bytes are not found.
    pub(super) fn new<'a>(
        literals: &[&'static str],
        sample: impl Iterator<Item = &'a [u8]>,
    ) -> Self {
        let mut counts = vec![0u32; SLOTS];
        for text in sample {
            (0..text.len().saturating_sub(GRAM))
                .step_by(STRIDE)
                .for_each(|at| counts[slot(gram(text, at))] += 1);
        }
        let mut sieve = Self { is_suspect: Box::new([false; SLOTS]), candidates: Vec::new() };
        let literals = literals.iter().map(|literal| literal.as_bytes());
        for literal in literals.filter(|literal| literal.len() >= MIN_TRIGGER) {
            let frequency = |&start: &usize| {
                (start..start + STRIDE).map(|at| counts[slot(gram(literal, at))]).sum::<u32>()
            };
            let rarest = (0..=literal.len() - MIN_TRIGGER).min_by_key(frequency).unwrap_or(0);
            for offset in rarest..rarest + STRIDE {
                let gram = gram(literal, offset);
                sieve.is_suspect[slot(gram)] = true;
                sieve.candidates.push(Candidate { gram, offset, literal });
            }
        }
        sieve.candidates.sort_by_key(|candidate| candidate.gram);
        sieve
    }

    /// The start of a literal, at or after `from`. None that was passed over lies wholly before it.
    pub(super) fn find(&self, text: &[u8], from: usize) -> Option<usize> {
        let is_suspect = |bytes: &[u8], at: usize| self.is_suspect[slot(gram(bytes, at))];
        let mut at = from;
        while at + GRAM <= text.len() {
            while let Some(batch) = text[at..].first_chunk::<{ BATCH * STRIDE + GRAM }>() {
                if (0..BATCH).fold(false, |any, nth| any | is_suspect(batch, nth * STRIDE)) {
                    break;
                }
                at += BATCH * STRIDE;
            }
            let end = (at + BATCH * STRIDE).min(text.len() + 1 - GRAM);
            let mut suspects = (at..end).step_by(STRIDE).filter(|&at| is_suspect(text, at));
            if let Some(start) = suspects.find_map(|at| self.verify(text, from, at)) {
                return Some(start);
            }
            at += BATCH * STRIDE;
        }
        None
    }

    fn verify(&self, text: &[u8], from: usize, at: usize) -> Option<usize> {
        let gram = gram(text, at);
        let first = self.candidates.partition_point(|candidate| candidate.gram < gram);
        let mut alike =
            self.candidates[first..].iter().take_while(|candidate| candidate.gram == gram);
        alike.find_map(|Candidate { offset, literal, .. }| {
            let start = at.checked_sub(*offset).filter(|&start| start >= from)?;
            text.get(start..start + literal.len())?.eq_ignore_ascii_case(literal).then_some(start)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_trigger_at_every_alignment_and_in_any_case() {
        for trigger in ["Killed", "内存不足", "out of memory"] {
            let sieve = Sieve::new(&[trigger], std::iter::empty());
            for padding in 40..40 + BATCH * STRIDE {
                let text = ".".repeat(padding) + &trigger.to_ascii_uppercase();
                assert_eq!(sieve.find(text.as_bytes(), 0), Some(padding), "{text}");
            }
        }
    }
}
