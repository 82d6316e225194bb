//! Turns ranked causes into fixes, and says which of the usual ones cannot work.

mod check;
mod numbers;
mod plan;
mod ruled_out;
mod spelling;
mod variants;

pub(crate) use spelling::spellings;

use crate::explain;
use crate::incident::Incident;
use crate::rules::Ranking;
use crate::vocab::{Cause, Confidence, Cost, Direction, Fix, Text};

const MAX_FIXES: usize = 3;
const MAX_RULED_OUT: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// Best first.
    pub(crate) steps: Vec<Step>,
    pub(crate) ruled_out: Vec<(Fix, Text)>,
    /// What would settle the doubt.
    pub(crate) next_check: Option<Text>,
}

/// A fix, as this job would make it.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) fix: Fix,
    pub(crate) action: Text,
    /// Ready to paste.
    pub(crate) code: Option<String>,
    pub(crate) cost: Cost,
    pub(crate) direction: Option<Direction>,
}

pub(crate) fn advise(incident: &Incident, ranking: &Ranking) -> Advice {
    let objection = |fix| ruled_out::objection(fix, incident, ranking);
    let workable = |cause| {
        plan::plan(cause, incident)
            .into_iter()
            .filter(|&fix| objection(fix).is_none())
            .map(move |fix| (fix, cause))
    };
    let mut fixes: Vec<(Fix, Cause)> = ranking.first().into_iter().flat_map(workable).collect();
    let is_doubtful =
        ranking.causes.first().is_some_and(|first| first.confidence == Confidence::Possible);
    // A doubtful answer covers the second cause too. A firm one turns to it only for want of fixes.
    let room = if is_doubtful { MAX_FIXES - 1 } else { MAX_FIXES };
    let is_new = |(fix, _): &(Fix, Cause)| fixes.iter().take(room).all(|(known, _)| known != fix);
    let mut runners_up =
        ranking.causes.iter().skip(1).filter_map(|ranked| workable(ranked.cause).next());
    if let Some(second) = runners_up.find(is_new) {
        fixes.truncate(room);
        fixes.push(second);
    }
    fixes.truncate(MAX_FIXES);

    let tempting = ruled_out::tempting(incident, ranking).into_iter();
    Advice {
        steps: fixes.into_iter().map(|(fix, cause)| step(fix, cause, incident)).collect(),
        ruled_out: tempting
            .filter_map(|fix| Some((fix, objection(fix)?)))
            .take(MAX_RULED_OUT)
            .collect(),
        next_check: check::next_check(incident, ranking),
    }
}

fn step(fix: Fix, cause: Cause, incident: &Incident) -> Step {
    let page = explain::fix_page(fix);
    let mut step = Step {
        fix,
        action: page.action.into(),
        code: spelling::spell(fix, incident),
        cost: page.cost,
        direction: None,
    };
    numbers::fill_in(&mut step, cause, incident);
    variants::adapt(&mut step, cause, incident);
    step
}
