//! Chooses which copies of a message are read, in a log that has too many to read them all.

use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::runs;
use crate::read::{Doc, Span};

/// Of many copies of one message, this many at each end are read, and twice as many odd ones between.
/// The rest are only counted.
const COPIES_READ: usize = 64;

/// How many bytes before a message show its manner.
const MANNER_LEAD: usize = 32;

/// The words before a message, and whether it stands under code, as the end of a traceback does.
pub(super) fn manner(doc: &Doc, at: usize) -> u64 {
    let lead = doc.slice(doc.line_at(at).span.start.max(at.saturating_sub(MANNER_LEAD))..at);
    let is_under_code = doc.row(at) > 0 && doc.slice(doc.around(at, 1, 0)).starts_with(' ');
    FixedState::default().hash_one((lead.replace(|c: char| !c.is_alphabetic(), ""), is_under_code))
}

/// Any copy may be the one that was fatal. It stands out by its manner, or by being the last of a run.
pub(super) fn worth_reading(doc: &Doc, heads: &[Span], manners: &[u64]) -> Vec<bool> {
    let mut totals: HashMap<u64, usize> = HashMap::new();
    manners.iter().for_each(|&manner| *totals.entry(manner).or_default() += 1);
    let (mut counts, mut spare) = (HashMap::new(), 2 * COPIES_READ);
    let mut is_read = |nth: usize| {
        let count: &mut usize = counts.entry(manners[nth]).or_default();
        *count += 1;
        let is_at_end = nth < COPIES_READ || nth + COPIES_READ >= heads.len();
        let ends_run = || runs::has_launch(doc, heads[nth].end..heads[nth + 1].start);
        let is_odd = !is_at_end
            && spare > 0
            && (*count == 1 || *count == totals[&manners[nth]] || ends_run());
        spare -= usize::from(is_odd);
        is_at_end || is_odd
    };
    (0..heads.len()).map(&mut is_read).collect()
}
