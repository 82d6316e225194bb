//! Which failure each of the probe's readings was taken on.

use std::cmp::Reverse;

use crate::facts::Source;
use crate::facts::merge::Group;
use crate::parse::{Failure, Reading};
use crate::vocab::Status;

/// That of the group's failure at `lead`, or else of the nearest other in the group.
pub(super) fn reading_of<'a>(
    group: &Group<'_>,
    lead: usize,
    source: &'a Source,
) -> Option<&'a Reading> {
    let own = source.readings.iter().filter_map(|reading| {
        let failure = &source.seen.failures[failure_of(reading, source)?];
        let is_member = group.failures().any(|member| std::ptr::eq(member, failure));
        is_member.then_some((failure.span.start.abs_diff(lead), reading))
    });
    // A parent that raises its worker's error again is read too, and has less to show.
    let best = own.min_by_key(|&(distance, reading)| (distance, Reverse(reading.records().len())));
    best.map(|(_, reading)| reading)
}

/// A process that is read again later has lived through a failure, and through others like it.
pub(in crate::facts) fn mark_survived(source: &mut Source) {
    let pid = |reading: &Reading| reading.process().count("pid");
    let spans: Vec<[usize; 2]> = (source.readings.iter().enumerate())
        .filter_map(|(nth, reading)| {
            let next = source.readings[nth + 1..].iter().find(|next| pid(next) == pid(reading))?;
            Some([failure_of(reading, source)?, failure_of(next, source)?])
        })
        .collect();
    for [first, next] in spans {
        let Failure { manner, ranks, .. } = source.seen.failures[first].clone();
        let between = source.seen.failures.get_mut(first..next).unwrap_or_default();
        let alike =
            between.iter_mut().filter(|failure| failure.manner == manner && failure.ranks == ranks);
        alike.for_each(|failure| failure.status = Status::Recovered);
    }
}

/// The place of the nearest failure. A reading comes just before a traceback or just after it, but
/// other ranks write meanwhile.
fn failure_of(reading: &Reading, Source { doc, seen, .. }: &Source) -> Option<usize> {
    let (process, end) = (reading.process(), reading.records().last()?.cite.line);
    let distance = |failure: &Failure| {
        let start = failure.frames.first().map_or(failure.span.start, |frame| frame.span.start);
        let [first, last] = [start, failure.span.end].map(|at| doc.line_at(at).number);
        let rank = doc.line_at(failure.span.start).rank.map(u64::from);
        let is_anothers = rank.zip(process.count("rank")).is_some_and(|(its, own)| its != own);
        (is_anothers, first.saturating_sub(end).max(process.cite.line.saturating_sub(last)))
    };
    (0..seen.failures.len()).min_by_key(|&nth| distance(&seen.failures[nth]))
}
