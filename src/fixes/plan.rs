//! Picks the fixes for the ranked causes, and says which of the tempting ones cannot work.

use std::collections::HashSet;

use super::remedy::Step;
use super::spell::{Fit, spell};
use super::{FIXES, remedy};
use crate::causes::{self, Ranking};
use crate::facts::Facts;
use crate::memory::Memory;
use crate::tools::{Change, To};
use crate::vocab::{Cause, Confidence, Fix, Text};

const MAX_FIXES: usize = 3;
const MAX_RULED_OUT: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// Best first.
    pub(crate) steps: Vec<Step>,
    pub(crate) ruled_out: Vec<(Fix, Text)>,
}

pub(crate) fn advise(facts: &Facts, memory: &Memory, ranking: &Ranking) -> Advice {
    let attempt = |fix, cause| match (remedy(fix).objection)(facts, memory, ranking) {
        Some(why) => Err(why),
        None => step(fix, cause, facts, memory),
    };
    let can_make = |step: &Step| {
        step.spelled.is_some() || !facts.job.is_application || !remedy(step.fix).needs_words
    };
    let workable = |cause| {
        let first = (causes::rule(cause).first_fixes)(facts, memory);
        let usual = causes::rule(cause).fixes.iter().filter(|fix| !first.contains(fix));
        let fixes = first.iter().chain(usual).filter(|&&fix| (remedy(fix).applies)(facts));
        fixes.filter_map(move |&fix| attempt(fix, cause).ok()).filter(can_make)
    };
    let mut steps: Vec<Step> = ranking.first().into_iter().flat_map(workable).collect();
    nearest_first(&mut steps);
    let is_doubtful =
        ranking.causes.first().is_some_and(|first| first.confidence == Confidence::Possible);
    // A doubtful answer covers the second cause too. A firm one turns to it only for want of fixes.
    let room = if is_doubtful { MAX_FIXES - 1 } else { MAX_FIXES };
    let is_new = |step: &Step| steps.iter().take(room).all(|known| known.fix != step.fix);
    let mut runners_up =
        ranking.causes.iter().skip(1).filter_map(|ranked| workable(ranked.cause).next());
    if let Some(second) = runners_up.find(is_new) {
        steps.truncate(room);
        steps.push(second);
    }
    steps.truncate(MAX_FIXES);

    let is_advised = |fix: Fix| steps.iter().any(|step| step.fix == fix);
    let tempting =
        FIXES.iter().filter(|&&fix| (remedy(fix).tempts)(facts, ranking) && !is_advised(fix));
    let cause = ranking.first().unwrap_or(Cause::Activations);
    let ruled_out = tempting.filter_map(|&fix| Some((fix, attempt(fix, cause).err()?)));
    Advice { ruled_out: ruled_out.take(MAX_RULED_OUT).collect(), steps }
}

/// What the user's own tool can do comes before what they must write themselves.
fn nearest_first(steps: &mut Vec<Step>) {
    let fit = |step: &Step| step.spelled.as_ref().map_or(Fit::Pattern, |spelled| spelled.fit);
    // The cause's first choice gives way only to what is made for this very failure.
    if steps.first().is_some_and(|first| fit(first) == Fit::Pattern)
        && let Some(pointed) = steps.iter().position(|step| fit(step) == Fit::Pointed)
    {
        steps[..=pointed].rotate_right(1);
    }
    // The last place is for whichever of the rest can be pasted.
    if let Some(later) = steps.get_mut(MAX_FIXES - 1..) {
        later.sort_by_key(|step| fit(step) == Fit::Pattern);
    }
    // One option can make two fixes.
    let mut codes = HashSet::new();
    steps.retain(|step| {
        step.spelled.as_ref().is_none_or(|spelled| codes.insert(spelled.code.clone()))
    });
}

/// The fix as this job would make it, or why its tools cannot.
fn step(fix: Fix, cause: Cause, facts: &Facts, memory: &Memory) -> Result<Step, Text> {
    let remedy = remedy(fix);
    let changes = vec![remedy.changes.first().copied().unwrap_or(Change::For(fix))];
    let (action, cost) = (remedy.page.action.into(), remedy.cost);
    let mut step = Step { fix, cause, action, changes, cost, direction: None, spelled: None };
    (remedy.adapt)(&mut step, facts, memory);
    if matches!(step.changes[..], [Change::Set(key, To::On)] if facts.job.uses(key)) {
        step.changes = vec![Change::For(fix)];
    }
    spell(&mut step, facts)?;
    Ok(step)
}
