//! The least harmful changes with which a job should fit, among those that its user can make.

use super::moves::{fix_for, step_for};
use super::prelude::*;
use super::spell::{Medium, Spelled, together};
use crate::memory::{Assumed, Budget, Card, Means, Move};

/// What it counts as harm that a plan takes two syntaxes, or that a part of it has no code.
const MIXED: f64 = 10.0;
const UNSPELLED: f64 = 16.0;

/// The causes that a budget describes. A leak, say, is in none.
const BUDGETED: [Cause; 8] = [
    Cause::Activations,
    Cause::Attention,
    Cause::Logits,
    Cause::Weights,
    Cause::OptimizerState,
    Cause::KvCache,
    Cause::Fragmentation,
    Cause::OtherProcess,
];

/// The fixes that save no more than the weights, their gradients and the optimizer's state.
const SHRINK_THE_MODEL: [Fix; 3] = [Fix::CpuOffload, Fix::LighterOptimizer, Fix::Quantize];

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// To be made together. What each saves is after those before it.
    pub(crate) steps: Vec<Step>,
    /// Their code, once for each place that it goes in.
    pub(crate) spelled: Vec<Spelled>,
    pub(crate) needed: f64,
    pub(crate) guesses_input: bool,
    pub(crate) outlook: Outlook,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Outlook {
    /// With the largest batch that fits after the plan's other steps, if it lowers the batch.
    Fits { largest_batch: Option<u64> },
    /// With the smallest card, and the number of such devices as it has, that would hold it as it is.
    TooLarge { card: Option<Card>, devices: Option<u64> },
}

pub(super) struct Planner<'a> {
    facts: &'a Facts,
    memory: &'a Memory,
    budget: Budget,
    /// What makes room, and leaves the job as it is.
    first: Option<Step>,
    /// The moves that the user can make, and in what medium.
    open: Vec<(Move, Option<Medium>)>,
}

impl Plan {
    pub(crate) fn fits(&self) -> bool {
        matches!(self.outlook, Outlook::Fits { .. })
    }

    pub(crate) fn forget_command(&mut self) {
        let steps = self.steps.iter_mut().flat_map(|step| &mut step.spelled);
        self.spelled.iter_mut().chain(steps).for_each(|spelled| spelled.command = None);
    }

    /// For a job that has not run.
    pub(crate) fn ahead(facts: &Facts, memory: &Memory) -> Option<Self> {
        Planner::new(facts, memory, memory.budget.clone()?, None).plan()
    }
}

impl<'a> Planner<'a> {
    pub(super) fn after_failure(
        facts: &'a Facts,
        memory: &'a Memory,
        ranking: &Ranking,
    ) -> Option<Self> {
        let (budget, cause) =
            (memory.budget.as_ref()?, ranking.first().filter(|cause| BUDGETED.contains(cause))?);
        // A run that passed outranks any estimate.
        (facts.runs.passed.is_empty() && !facts.runs.has_passed_as_it_is).then_some(())?;
        let makes_room = |fix| {
            let is_open = (super::remedy(fix).objection)(facts, memory, ranking).is_none();
            Step::adapted(fix, cause, facts, memory).ok().filter(|_| is_open)
        };
        let (budget, first) = match cause {
            Cause::OtherProcess => (budget.alone(), Some(makes_room(Fix::FreeDevice)?)),
            Cause::Fragmentation if budget.fits_packed() => {
                (budget.clone(), Some(makes_room(Fix::AllocatorConfig)?))
            }
            _ => (budget.clone(), None),
        };
        Some(Self::new(facts, memory, budget, first))
    }

    fn new(facts: &'a Facts, memory: &'a Memory, budget: Budget, first: Option<Step>) -> Self {
        // What is only guessed cannot be lowered by so much.
        let is_known = |one: &Move| {
            !(matches!(one, Move::Length(_))
                && budget.setup().training().is_some()
                && budget.assumed.contains(&Assumed::Length))
        };
        let moves = Move::open_to(&budget, memory.has_bf16).into_iter().filter(is_known);
        let open = moves
            .filter_map(|one| {
                let step = step_for(one, budget.setup(), facts, memory)?;
                Some((one, step.spelled.as_ref().map(Spelled::medium)))
            })
            .collect();
        Self { facts, memory, budget, first, open }
    }

    pub(super) fn plan(&self) -> Option<Plan> {
        let budget = Some(&self.budget).filter(|budget| budget.is_whole())?;
        if self.first.as_ref().is_some_and(|first| first.fix == Fix::AllocatorConfig) {
            return Some(self.of(&[], Outlook::Fits { largest_batch: None }));
        }
        let Some(moves) = self.gentlest() else {
            let outlook = Outlook::TooLarge {
                card: Card::smallest(|capacity| budget.fits_on(capacity)),
                devices: budget.devices_for(),
            };
            return Some(self.of(&budget.leanest(&self.means(|_| true)), outlook));
        };
        let largest_batch = moves
            .iter()
            .find_map(|one| if let Move::Batch { most, .. } = *one { Some(most) } else { None });
        // A job that failed, and should have fitted as it was, is not understood.
        let explains =
            !moves.is_empty() || self.first.is_some() || self.facts.failure.is(Kind::Foreseen);
        explains.then(|| self.of(&moves, Outlook::Fits { largest_batch }))
    }

    fn means(&self, takes: impl Fn(Option<Medium>) -> bool) -> Means {
        self.open.iter().filter(|(_, medium)| takes(*medium)).map(|&(one, _)| one).collect()
    }

    fn gentlest(&self) -> Option<Vec<Move>> {
        let mediums = self.open.iter().filter_map(|&(_, medium)| medium);
        let mut choices: Vec<(Means, f64)> = Vec::new();
        let single = mediums.map(|own| (self.means(|medium| medium == Some(own)), 0.0));
        for choice in single.chain([
            (self.means(|medium| medium.is_some()), MIXED),
            (self.means(|_| true), UNSPELLED),
        ]) {
            if choices.iter().all(|(known, _)| *known != choice.0) {
                choices.push(choice);
            }
        }
        let found = choices.iter().filter_map(|(means, penalty)| {
            let moves = self.budget.gentlest(means)?;
            Some((self.budget.harm(&moves) + penalty, moves))
        });
        found.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, moves)| moves)
    }

    fn of(&self, moves: &[Move], outlook: Outlook) -> Plan {
        let steps: Vec<Step> = self.first.iter().cloned().chain(self.steps(moves)).collect();
        Plan {
            spelled: together(&steps, self.facts),
            steps,
            needed: self.budget.needed_after(moves),
            guesses_input: self.budget.guesses_input(),
            outlook,
        }
    }

    /// The moves in the order in which each saves the most.
    fn steps(&self, moves: &[Move]) -> Vec<Step> {
        let budget = &self.budget;
        let (mut left, mut made, mut steps) = (moves.to_vec(), Vec::new(), Vec::new());
        let after = |made: &[Move], one: Move| budget.needed_after(&[made, &[one]].concat());
        while let Some(nth) = (0..left.len()).min_by_key(|&nth| after(&made, left[nth]) as u64) {
            let one = left.remove(nth);
            let saves =
                Some(budget.needed_after(&made) - after(&made, one)).filter(|&bytes| bytes > 0.0);
            steps.extend(
                step_for(one, budget.setup(), self.facts, self.memory)
                    .map(|step| Step { saves, ..step }),
            );
            made.push(one);
        }
        steps
    }

    /// The fixes that are each enough alone, least harmful first.
    pub(super) fn sufficient(&self) -> Vec<Step> {
        let alone =
            self.open.iter().filter_map(|&(one, _)| self.budget.gentlest(&Means::from_iter([one])));
        let mut alone: Vec<Vec<Move>> = alone.filter(|_| self.first.is_none()).collect();
        alone.sort_by(|one, other| self.budget.harm(one).total_cmp(&self.budget.harm(other)));
        alone.iter().flat_map(|moves| self.steps(moves)).collect()
    }

    /// What the job would need after all that a fix can do, if even that is too much.
    fn least_after(&self, fix: Fix) -> Option<f64> {
        let moves = self
            .open
            .iter()
            .map(|&(one, _)| one)
            .filter(|&one| fix_for(one, self.budget.setup()) == fix);
        let means = Some(moves.collect()).filter(|means| *means != Means::default())?;
        Some(self.budget.needed_after(&self.budget.leanest(&means)))
            .filter(|&needed| needed > self.budget.room)
    }

    pub(super) fn is_too_little(&self, step: &Step) -> bool {
        let spares_the_pass =
            SHRINK_THE_MODEL.contains(&step.fix) && !step.changes.contains(&OffloadActivations);
        let parts = self.budget.parts();
        let pass_overflows = parts.activations + parts.logits > self.budget.room;
        spares_the_pass && pass_overflows || self.least_after(step.fix).is_some()
    }

    /// Why no batch is small enough, if none is.
    pub(super) fn against_batch(&self) -> Option<Text> {
        let size = Bytes::about(self.least_after(Fix::ReduceBatch)?);
        Some(tr!("even a batch of 1 needs {size}", "即使 batch 为 1 也需要 {size}"))
    }
}
