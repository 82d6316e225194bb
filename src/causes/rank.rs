//! Orders causes by their evidence, and says how far each can be trusted.

use std::cmp::Reverse;

use super::case::{Case, Reason, Weight};
use super::{CAUSES, rule};
use crate::facts::Facts;
use crate::memory::Memory;
use crate::vocab::{Cause, Confidence, Status, Text, tr};

const MAX_CAUSES: usize = 3;
const MAX_REASONS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Ranked {
    pub(crate) cause: Cause,
    pub(crate) confidence: Confidence,
    /// Strongest first.
    pub(crate) reasons: Vec<Reason>,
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

    pub(crate) fn first(&self) -> Option<Cause> {
        self.causes.first().map(|ranked| ranked.cause)
    }
}

pub(crate) fn rank(facts: &Facts, memory: &Memory) -> Ranking {
    let mut ranking = Ranking::default();
    let mut supported = Vec::new();
    for &cause in CAUSES {
        let mut case = Case { facts, memory, support: Vec::new(), refutation: None };
        (rule(cause).signals)(facts, memory, &mut case);
        case.support.sort_by_key(|&(weight, _)| Reverse(weight));
        match (case.refutation, case.support.first()) {
            (Some(reason), _) => ranking.refuted.push((cause, reason)),
            (None, Some(&(weight, _))) => supported.push((weight, cause, case.support)),
            (None, None) => {}
        }
    }
    supported.sort_by_key(|&(weight, ..)| Reverse(weight));
    let best = supported.first().map_or(Weight::Faint, |&(weight, ..)| weight);
    // Beside a cause that the message names, or that outranks the frames, a guess is only noise.
    let floor = match best {
        Weight::Decisive => Weight::Sign,
        Weight::Strong => Weight::Usual,
        _ => Weight::Faint,
    };
    supported.retain(|&(weight, ..)| {
        weight >= floor && (weight != Weight::Fallback || best < Weight::Sign)
    });
    for (place, (weight, cause, support)) in supported.into_iter().take(MAX_CAUSES).enumerate() {
        let reasons = support.into_iter().take(MAX_REASONS).map(|(_, reason)| reason).collect();
        ranking.causes.push(Ranked {
            cause,
            confidence: confidence(facts.failure.status, weight, place),
            reasons,
        });
    }
    ranking.next_check = next_check(facts, memory, ranking.causes.first());
    ranking
}

fn confidence(status: Status, weight: Weight, place: usize) -> Confidence {
    match (status, weight, place) {
        (Status::Suspected, Weight::Strong | Weight::Decisive, 0) => Confidence::Likely,
        (Status::Suspected, ..) => Confidence::Possible,
        (_, Weight::Decisive, 0) => Confidence::Certain,
        (_, Weight::Strong | Weight::Sign | Weight::Usual, 0) => Confidence::Likely,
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
