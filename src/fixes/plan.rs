//! Picks the fixes for the ranked causes, and says which of the tempting ones cannot work.

use super::remedy::Step;
use super::spell::spell;
use super::{FIXES, remedy};
use crate::causes::{self, Ranking};
use crate::facts::Facts;
use crate::memory::Memory;
use crate::tools::Change;
use crate::vocab::{Cause, Confidence, Fix, Text};

const MAX_FIXES: usize = 3;
const MAX_RULED_OUT: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// Best first, each with its changes ready to paste.
    pub(crate) steps: Vec<(Step, Option<String>)>,
    pub(crate) ruled_out: Vec<(Fix, Text)>,
}

pub(crate) fn advise(facts: &Facts, memory: &Memory, ranking: &Ranking) -> Advice {
    let objection = |fix| (remedy(fix).objection)(facts, memory, ranking);
    let workable = |cause| {
        let first = (causes::rule(cause).first_fixes)(facts, memory);
        let usual = causes::rule(cause).fixes.iter().filter(|fix| !first.contains(fix));
        let can_work = |&&fix: &&Fix| (remedy(fix).applies)(facts) && objection(fix).is_none();
        first.iter().chain(usual).filter(can_work).map(move |&fix| (fix, cause))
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

    let tempting = FIXES.iter().filter(|&&fix| (remedy(fix).tempts)(facts, ranking));
    let ruled_out = tempting.filter_map(|&fix| Some((fix, objection(fix)?)));
    Advice {
        steps: fixes.into_iter().map(|(fix, cause)| step(fix, cause, facts, memory)).collect(),
        ruled_out: ruled_out.take(MAX_RULED_OUT).collect(),
    }
}

fn step(fix: Fix, cause: Cause, facts: &Facts, memory: &Memory) -> (Step, Option<String>) {
    let remedy = remedy(fix);
    let changes = vec![remedy.changes.first().copied().unwrap_or(Change::usual(fix))];
    let (action, cost) = (remedy.page.action.into(), remedy.cost);
    let mut step = Step { fix, cause, action, changes, cost, direction: None };
    (remedy.adapt)(&mut step, facts, memory);
    let code = spell(&step.changes, facts);
    (step, code)
}
