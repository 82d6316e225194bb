//! The sentences that stand around the picture of a failure.

use super::{Incident, gauges, words};
use crate::facts::{Facts, Failure, Probe};
use crate::memory::Usage;
use crate::vocab::{Bytes, Measurements, Text, tr};

const MAX_HOLDERS: usize = 3;

/// Where it failed, and how often.
pub(super) fn whereabouts(failure: &Failure) -> impl Iterator<Item = Text> {
    let location = failure.user_frame.as_ref().map(words::short_location);
    let location = location.map(|location| tr!("at {location}", "位置 {location}", location));
    location.into_iter().chain(words::repeats(failure))
}

/// All that is said of its memory.
pub(super) fn on_memory(Incident { facts, memory, .. }: &Incident) -> impl Iterator<Item = Text> {
    let measured = facts.measured.iter().flat_map(measured);
    measured.chain(facts.probe.as_ref().and_then(variables)).chain(request(facts, &memory.usage))
}

pub(super) fn measured(measured: &Measurements) -> impl Iterator<Item = Text> {
    let reached = measured.limit.filter(|_| !measured.samples.is_empty()).map(|(kind, limit)| {
        let (peak, limit, name) = (Bytes(measured.peak()), Bytes(limit), kind.name());
        tr!("reached {peak} of {limit}, {name}", "峰值 {peak}，{name}为 {limit}", name)
    });
    let processes = measured.processes.iter();
    let resident = holders(processes.map(|(pid, name, bytes)| (format!("{name} ({pid})"), *bytes)))
        .map(|all| tr!("resident at the end: {all}", "结束时的常驻内存：{all}", all));
    [reached, measured.others.and_then(gauges::others), resident].into_iter().flatten()
}

pub(super) fn variables(probe: &Probe) -> Option<Text> {
    let large = probe.variables.iter().filter(|variable| probe.is_large(variable.bytes));
    let all = holders(large.map(|variable| (variable.name.clone(), variable.bytes)))?;
    Some(tr!("largest variables: {all}", "最大的变量：{all}", all))
}

pub(super) fn request(facts: &Facts, usage: &Usage) -> Option<Text> {
    let request = Bytes(facts.ledger.requested?);
    Some(match usage.shortfall.map(Bytes) {
        Some(short) if short != request => {
            tr!("asked for {request}, {short} more than was free", "申请 {request}，还差 {short}")
        }
        _ => tr!("asked for {request}", "申请 {request}"),
    })
}

fn holders(largest_first: impl Iterator<Item = (String, u64)>) -> Option<Text> {
    let named = |(name, bytes)| Text::plain(format!("{name} {}", Bytes(bytes)));
    Some(words::list(largest_first.take(MAX_HOLDERS).map(named))).filter(|all| !all.en.is_empty())
}
