//! Orders causes by their evidence, and says how far each can be trusted.

use std::cmp::Reverse;

use super::{Case, RULES, Reason, Weight};
use crate::incident::Incident;
use crate::vocab::{Cause, Confidence, Status};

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
    refuted: Vec<(Cause, Reason)>,
}

impl Ranking {
    pub(crate) fn refutation(&self, cause: Cause) -> Option<&Reason> {
        self.refuted.iter().find(|(refuted, _)| *refuted == cause).map(|(_, reason)| reason)
    }

    pub(crate) fn first(&self) -> Option<Cause> {
        self.causes.first().map(|ranked| ranked.cause)
    }
}

pub(crate) fn rank(incident: &Incident) -> Ranking {
    let mut ranking = Ranking::default();
    let mut supported = Vec::new();
    for &(cause, rule) in RULES {
        let mut case = Case { incident, support: Vec::new(), refutation: None };
        rule(incident, &mut case);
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
            confidence: confidence(incident, weight, place),
            reasons,
        });
    }
    ranking
}

fn confidence(incident: &Incident, weight: Weight, place: usize) -> Confidence {
    match (incident.status, weight, place) {
        (Status::Suspected, Weight::Strong | Weight::Decisive, 0) => Confidence::Likely,
        (Status::Suspected, ..) => Confidence::Possible,
        (_, Weight::Decisive, 0) => Confidence::Certain,
        (_, Weight::Strong | Weight::Sign | Weight::Usual, 0) => Confidence::Likely,
        _ => Confidence::Possible,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cause_has_one_rule() {
        for cause in Cause::ALL {
            assert_eq!(RULES.iter().filter(|(ruled, _)| ruled == cause).count(), 1, "{cause}");
        }
    }
}
