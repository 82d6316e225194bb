//! Orders causes by their evidence, and says how far each can be trusted.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::case::{Case, Reason, Signal, Weight};
use super::{CAUSES, prior, rule};
use crate::facts::Facts;
use crate::memory::Memory;
use crate::vocab::{Cause, Confidence, Source, Status, Text, tr};

const MAX_CAUSES: usize = 3;
const MAX_REASONS: usize = 3;
/// A cause with less than this part of the first one's points is only noise beside it.
const RIVAL_SHARE: u32 = 3;
/// A first cause that is this far ahead is likely.
const LEAD: u32 = Weight::Hint as u32;

#[derive(Clone, Debug)]
pub(crate) struct Ranked {
    pub(crate) cause: Cause,
    pub(crate) confidence: Confidence,
    /// Strongest first, and then what counts against it.
    pub(crate) reasons: Vec<Reason>,
    points: u32,
    strongest: Weight,
}

impl Ranked {
    /// Whether there is more to say for it than that it cannot be ruled out.
    pub(crate) fn is_worth_a_try(&self) -> bool {
        self.points > Weight::Faint as u32
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ranking {
    /// Best first.
    pub(crate) causes: Vec<Ranked>,
    refuted: Vec<(Cause, Text)>,
    /// The one command or experiment that would settle the doubt.
    pub(crate) next_check: Option<Text>,
}

impl Ranking {
    pub(crate) fn refutation(&self, cause: Cause) -> Option<Text> {
        self.refuted.iter().find(|(refuted, _)| *refuted == cause).map(|(_, why)| why.clone())
    }

    /// Whether the first cause brings about the signs of this one.
    pub(crate) fn is_explained(&self, cause: Cause) -> bool {
        self.first().is_some_and(|first| rule(first).explains.contains(&cause))
    }

    pub(crate) fn first(&self) -> Option<Cause> {
        self.causes.first().map(|ranked| ranked.cause)
    }
}

pub(crate) fn rank(facts: &Facts, memory: &Memory) -> Ranking {
    let mut ranking = Ranking::default();
    for &cause in CAUSES {
        let mut case = Case::new(facts, memory);
        (rule(cause).signals)(facts, memory, &mut case);
        prior::add(cause, &mut case);
        match case.refutation {
            Some(reason) => ranking.refuted.push((cause, reason)),
            None => ranking.causes.extend(weigh(cause, case)),
        }
    }
    let causes = &mut ranking.causes;
    let_explanations_lead(causes);
    causes.sort_by_key(|ranked| Reverse(ranked.points));
    let [best, next] = [0, 1].map(|place| causes.get(place).map_or(0, |ranked| ranked.points));
    causes.retain(|ranked| ranked.points * RIVAL_SHARE > best.min(2 * Weight::Sign as u32));
    causes.truncate(MAX_CAUSES);
    if let Some(first) = causes.first_mut() {
        first.confidence = confidence(facts.failure.status, best, best - next);
    }
    ranking.next_check = next_check(facts, memory, ranking.causes.first());
    ranking
}

/// A cause is not outvoted by the signs that it brings about, however many they are.
fn let_explanations_lead(causes: &mut [Ranked]) {
    for nth in 0..causes.len() {
        let Ranked { cause, points, strongest, .. } = causes[nth];
        let is_explained = |other: &&mut Ranked| {
            strongest >= other.strongest.max(Weight::Sign)
                && rule(cause).explains.contains(&other.cause)
        };
        for other in causes.iter_mut().filter(is_explained) {
            other.points = other.points.min(points.saturating_sub(LEAD).max(1));
        }
    }
}

/// `None` unless more speaks for the cause than against it.
fn weigh(cause: Cause, Case { mut support, mut doubts, .. }: Case<'_>) -> Option<Ranked> {
    let points = points(&mut support).checked_sub(points(&mut doubts)).filter(|&sum| sum > 0)?;
    let against = doubts.into_iter().next().map(|Signal { reason, .. }| {
        let text = reason.text;
        Reason { text: tr!("but {text}", "但是，{text}", text), ..reason }
    });
    let (strongest, room) = (support.first()?.weight, MAX_REASONS - usize::from(against.is_some()));
    // What is common says nothing of this log.
    let has_own = support.iter().any(|signal| signal.origin != Source::Prior);
    support.retain(|signal| !has_own || signal.origin != Source::Prior);
    let reasons = support.into_iter().take(room).map(|signal| signal.reason).chain(against);
    Some(Ranked {
        cause,
        confidence: Confidence::Possible,
        reasons: reasons.collect(),
        points,
        strongest,
    })
}

/// Sorts the signals, and adds up the strongest of each source: its others mostly say the same again.
fn points(signals: &mut [Signal]) -> u32 {
    signals.sort_by_key(|signal| Reverse(signal.weight));
    let mut counted = HashSet::new();
    let strongest = signals.iter().filter(|signal| counted.insert(signal.origin));
    strongest.map(|signal| signal.weight as u32).sum()
}

/// Of the first cause, by its points and its lead over the next.
fn confidence(status: Status, points: u32, lead: u32) -> Confidence {
    let is_named = points > Weight::Decisive as u32 / 2;
    match status {
        Status::Suspected if points < Weight::Strong as u32 => Confidence::Possible,
        Status::Fatal | Status::Recovered if is_named => Confidence::Certain,
        _ if lead >= LEAD => Confidence::Likely,
        _ => Confidence::Possible,
    }
}

fn next_check(facts: &Facts, memory: &Memory, first: Option<&Ranked>) -> Option<Text> {
    if facts.failure.status == Status::Suspected
        && facts.failure.is_kill()
        && facts.measured.is_none()
    {
        return Some(tr!(
            "rerun under whyoom run, or see whether the kernel sent the kill:\nsudo dmesg -T | grep -i 'killed process'",
            "用 whyoom run 重跑，或确认是不是内核杀死的：\nsudo dmesg -T | grep -i 'killed process'"
        ));
    }
    let rule = rule(first.filter(|first| first.confidence != Confidence::Certain)?.cause);
    let Text { en, zh } = (rule.better_check)(facts, memory).unwrap_or(rule.page.check.into());
    // A check is worded for the commonest device.
    let name =
        |text: String, any| text.replace("nvidia-smi", facts.failure.monitor().unwrap_or(any));
    Some(Text { en: name(en, "the system's monitor"), zh: name(zh, "系统监视器") })
}
