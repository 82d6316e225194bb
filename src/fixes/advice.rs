//! Picks the fixes for the ranked causes, and says which of the tempting ones cannot work.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::plan::{Outlook, Plan, Planner};
use super::remedy::Step;
use super::spell::{Fit, Spelled};
use super::{FIXES, remedy};
use crate::causes::{self, Ranking};
use crate::facts::Facts;
use crate::memory::Memory;

use crate::vocab::{Cause, Confidence, Fix, Text};

const MAX_FIXES: usize = 3;
const MAX_RULED_OUT: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Advice {
    pub(crate) plan: Option<Plan>,
    /// Best first.
    pub(crate) steps: Vec<Step>,
    pub(crate) ruled_out: Vec<(Fix, Text)>,
}

impl Advice {
    /// The fixes that are not part of the plan, which may each be too little alone.
    pub(crate) fn alternatives(&self) -> Vec<&Step> {
        let Some(plan) = &self.plan else { return self.steps.iter().collect() };
        let others =
            self.steps.iter().filter(|step| plan.steps.iter().all(|own| own.fix != step.fix));
        others.take(MAX_FIXES - 1).collect()
    }

    /// All the code that is advised, what leads first.
    pub(crate) fn spelled(&self) -> impl Iterator<Item = &Spelled> {
        let planned = self.plan.iter().filter(|plan| plan.fits()).flat_map(|plan| &plan.spelled);
        planned.chain(self.steps.iter().flat_map(|step| &step.spelled))
    }
}

pub(crate) fn advise(facts: &Facts, memory: &Memory, ranking: &Ranking) -> Advice {
    let attempt = |fix, cause| match (remedy(fix).objection)(facts, memory, ranking) {
        Some(why) => Err(why),
        None => Step::adapted(fix, cause, facts, memory),
    };

    let workable = |cause| {
        let first = (causes::rule(cause).first_fixes)(facts, memory);
        let usual = causes::rule(cause).fixes.iter().filter(|fix| !first.contains(fix));
        let fixes = first.iter().chain(usual).filter(|&&fix| (remedy(fix).applies)(facts));
        fixes
            .filter_map(move |&fix| attempt(fix, cause).ok())
            .filter(|step| step.is_in_reach(facts))
    };
    let mut steps: Vec<Step> = ranking.first().into_iter().flat_map(workable).collect();
    nearest_first(&mut steps);
    steps.sort_by_key(|step| !step.has_passed);
    let is_doubtful =
        ranking.causes.first().is_some_and(|first| first.confidence == Confidence::Possible);
    // A doubtful answer covers the second cause too. A firm one turns to it only for want of fixes.
    let room = if is_doubtful { MAX_FIXES - 1 } else { MAX_FIXES };
    let is_new = |step: &Step| steps.iter().take(room).all(|known| known.fix != step.fix);
    let mut runners_up = ranking
        .causes
        .iter()
        .skip(1)
        .filter(|ranked| {
            ranked.is_worth_a_try() && (is_doubtful || !ranking.is_explained(ranked.cause))
        })
        .filter_map(|ranked| workable(ranked.cause).next());
    if let Some(second) = runners_up.find(is_new) {
        steps.truncate(room);
        steps.push(second);
    }
    // An application may have no option for any of them.
    if steps.is_empty() {
        steps.extend(
            attempt(Fix::MoreMemory, ranking.first().unwrap_or(Cause::Activations))
                .ok()
                .filter(|_| ranking.first().is_some()),
        );
    }
    let planner = Planner::after_failure(facts, memory, ranking);
    let plan = planner.as_ref().and_then(Planner::plan);
    let mut too_little = None;
    if let Some((planner, plan)) = planner.zip(plan.as_ref()) {
        steps = by_budget(&planner, plan, steps);
        too_little = planner.against_batch();
    }
    steps.truncate(MAX_FIXES);

    let planned = plan.iter().flat_map(|plan| &plan.steps);
    let is_advised = |fix: Fix| steps.iter().chain(planned.clone()).any(|step| step.fix == fix);
    let tempting =
        FIXES.iter().filter(|&&fix| (remedy(fix).tempts)(facts, ranking) && !is_advised(fix));
    let cause = ranking.first().unwrap_or(Cause::Activations);
    let why_not = |fix| {
        attempt(fix, cause).err().or_else(|| too_little.clone().filter(|_| fix == Fix::ReduceBatch))
    };
    let ruled_out =
        tempting.filter_map(|&fix| Some((fix, why_not(fix)?))).take(MAX_RULED_OUT).collect();
    Advice { plan, steps, ruled_out }
}

/// What is enough by itself comes first, then the plan's parts, then the usual fixes that may be enough.
fn by_budget(planner: &Planner<'_>, plan: &Plan, usual: Vec<Step>) -> Vec<Step> {
    let (whole, parts) = plan.steps.split_at(usize::from(plan.steps.len() == 1));
    let mut parts = parts.to_vec();
    parts.sort_by_key(|step| Reverse(step.saves.map_or(u64::MAX, |bytes| bytes as u64)));
    let usual = usual.into_iter().filter(|step| !planner.is_too_little(step));
    let mut steps = [whole, &planner.sufficient()].concat();
    match plan.outlook {
        Outlook::Fits { .. } => steps.extend(parts.into_iter().chain(usual)),
        Outlook::TooLarge { .. } => steps.extend(usual.chain(parts)),
    }
    let mut fixes = HashSet::new();
    steps.retain(|step| fixes.insert(step.fix));
    steps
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
    // One option can make two fixes, and two tools can spell one option.
    let (mut codes, mut actions) = (HashSet::new(), HashSet::new());
    steps.retain(|step| {
        step.spelled.as_ref().is_none_or(|spelled| {
            codes.insert(spelled.code.clone()) && actions.insert(step.action.clone())
        })
    });
}
