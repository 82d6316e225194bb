//! Whether logged memory readings rose or held steady before a failure.

use super::Source;
use crate::growth::{NOISE, rise};
use crate::parse::Series;
use crate::read::{Doc, Span};
use crate::vocab::{Bytes, Cite};

#[derive(Clone, Debug)]
pub(crate) struct Trend {
    pub(crate) is_rising: bool,
    pub(crate) readings: usize,
    /// The first and last reading, as they are to be printed.
    pub(crate) ends: [(String, Cite); 2],
}

/// Without a count of steps beside them, a few rising readings are just a program starting.
const UNLABELLED_READINGS: usize = 6;

pub(super) fn trend(doc: &Doc, series: &[Series], before: &Span) -> Option<Trend> {
    series
        .iter()
        .filter_map(|series| trend_of(doc, series, before))
        .max_by_key(|trend| (trend.is_rising, trend.readings))
}

/// Readings in the job's other files, as when standard output is kept apart from the error.
pub(super) fn elsewhere(sources: &[Source], own: usize) -> Option<Trend> {
    let mut others = sources
        .iter()
        .enumerate()
        .filter(|&(nth, other)| nth != own && other.facts.failures.is_empty());
    others.find_map(|(_, other)| trend(&other.doc, &other.facts.series, &other.doc.whole()))
}

fn trend_of(doc: &Doc, series: &Series, before: &Span) -> Option<Trend> {
    let readings: Vec<_> =
        series.readings.iter().filter(|reading| before.contains(&reading.at)).collect();
    if readings.len() < if series.by_step { 3 } else { UNLABELLED_READINGS } {
        return None;
    }
    let (first, middle, last) =
        (readings[0], readings[readings.len() / 2], readings[readings.len() - 1]);
    let values: Vec<f64> = readings.iter().map(|reading| reading.value).collect();
    let is_rising = rise(&values).is_some();
    let is_steady = (last.value - middle.value).abs() <= NOISE * last.value && series.by_step;
    let print = |value: f64| {
        if series.has_unit { Bytes(value as u64).to_string() } else { value.to_string() }
    };
    let ends = [first, last].map(|reading| (print(reading.value), doc.cite(reading.at)));
    (is_rising || is_steady).then_some(Trend { is_rising, readings: readings.len(), ends })
}
