//! The readings of memory that a job logged before it failed.

use super::Source;
use crate::read::Span;
use crate::vocab::Cite;

/// Without a count of steps beside them, a few readings are just a program starting.
const LEAST_BY_STEP: usize = 3;
const LEAST_UNLABELLED: usize = 6;
const MAX_SERIES: usize = 256;

/// The readings that share a label.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(crate) readings: Vec<f64>,
    /// The first and the last.
    pub(crate) ends: [(f64, Cite); 2],
    /// The readings are bytes, rather than in a unit that the log does not give.
    pub(crate) has_unit: bool,
    /// The readings stand beside a count of steps.
    pub(crate) by_step: bool,
    /// They are in the failure's own log.
    pub(crate) is_own: bool,
}

/// Those within `span` of the failure's log, then those of the job's other files, as when standard
/// output is kept apart from the error.
pub(super) fn before(sources: &[Source], own: usize, span: Span) -> Vec<Series> {
    let others = sources
        .iter()
        .enumerate()
        .filter(|&(nth, other)| nth != own && other.seen.failures.is_empty());
    let others = others.flat_map(|(_, other)| within(other, other.doc.whole(), false));
    within(&sources[own], span, true).chain(others).take(MAX_SERIES).collect()
}

fn within(
    Source { doc, seen, .. }: &Source,
    span: Span,
    is_own: bool,
) -> impl Iterator<Item = Series> {
    seen.series.iter().filter_map(move |series| {
        let kept: Vec<_> = series.readings.iter().filter(|read| span.contains(&read.at)).collect();
        let least = if series.by_step { LEAST_BY_STEP } else { LEAST_UNLABELLED };
        (kept.len() >= least).then(|| Series {
            readings: kept.iter().map(|read| read.value).collect(),
            ends: [kept[0], kept[kept.len() - 1]].map(|read| (read.value, doc.cite(read.at))),
            has_unit: series.has_unit,
            by_step: series.by_step,
            is_own,
        })
    })
}
