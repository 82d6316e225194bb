//! Memory figures that a job logs as it goes.

use std::collections::{BTreeMap, HashSet};

use super::{Spans, Step, token};
use crate::read::Doc;

pub(super) const TRIGGERS: &[&str] = &["allocated", "memory:", "memory=", "Memory usage"];

const WORDS: &[&str] = &["mem", "alloc", "rss", "ram", "显存", "内存"];

/// Readings that never fall, or that count what is not in use.
const MISLEADING: &[&str] =
    &["max", "peak", "reserved", "cache", "free", "avail", "total", "limit", "memory(gib)", "size"];

/// How far after the word its figure may stand.
const LABEL: usize = 28;

/// The readings that share a label.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Series {
    pub(crate) readings: Vec<Reading>,
    /// The readings are bytes, rather than in a unit that the log does not give.
    pub(crate) has_unit: bool,
    /// The readings stand beside a count of steps.
    pub(crate) by_step: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reading {
    pub(crate) at: usize,
    pub(crate) value: f64,
}

pub(super) fn series(doc: &Doc, errors: &Spans, steps: &[Step]) -> Vec<Series> {
    let mut by_label: BTreeMap<(String, Option<u32>), Series> = BTreeMap::new();
    // "mem allocated: 3" has two of the words and one figure.
    let mut figures_read = HashSet::new();
    let words = WORDS.iter().flat_map(|word| doc.find(word));
    for word in words.filter(|word| doc.starts_word(word.start) && !errors.contains(word.start)) {
        let line = doc.line_at(word.start);
        let after = doc.slice(word.start..line.span.end.min(word.end + LABEL + 24));
        let Some(digit) = after.find(|c: char| c.is_ascii_digit()).filter(|&digit| digit <= LABEL)
        else {
            continue;
        };
        if !figures_read.insert(word.start + digit) {
            continue;
        }
        let before = doc.slice(line.span.start.max(word.start.saturating_sub(12))..word.start);
        let lead = before
            .rsplit(|c: char| c.is_ascii_digit() || ",|;".contains(c))
            .next()
            .unwrap_or_default();
        let label = format!("{lead}{}", &after[..digit]).trim().to_ascii_lowercase();
        if after[..digit].contains([',', '|']) || MISLEADING.iter().any(|word| label.contains(word))
        {
            continue;
        }
        let size = token::size(&after[digit..]).ok().and_then(|(_, size)| size);
        let Some(value) = size
            .map(|size| size.bytes as f64)
            .or_else(|| Some(token::number(&after[digit..]).ok()?.1.value()))
        else {
            continue;
        };
        let nearest =
            steps.get(steps.partition_point(|step| step.at < doc.around(word.start, 1, 0).start));
        let by_step = nearest.is_some_and(|step| step.at <= line.span.end);
        let series = by_label.entry((label, line.rank)).or_insert(Series {
            readings: Vec::new(),
            has_unit: size.is_some(),
            by_step,
        });
        series.readings.push(Reading { at: word.start, value });
    }
    by_label.into_values().filter(|series| series.readings.len() >= 3).collect()
}
