//! What a job needs on one device, as far as the log's own figures bear that out.

use super::assumed::{Assumed, assumed};
use super::block::Kind;
use super::obstacle::is_budgeted;
use super::readings::{self, Reading};
use super::setup::{Engine, Parts, Running, Setup, Work};
use super::witness::Witness;
use super::{Model, Move, Usage, identify};
use crate::facts::Facts;
use crate::vocab::{Kind as Failed, Role};

/// How far the true peak may be from an estimate whose setup is right.
const ERROR: f64 = 0.05;
/// Readings further apart than this say too little to show. A weight's type alone makes 2.
const MAX_SPREAD: f64 = 2.4;

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    /// The setups that agree with the log, the likeliest first. A plan must suit them all.
    pub(super) setups: Vec<Setup>,
    pub(crate) capacity: f64,
    /// What tensors can have of it, beside the context and other processes.
    pub(crate) room: f64,
    /// What other processes hold.
    pub(super) others: f64,
    /// By how much the log's own figures exceed the estimate. No change is taken to save any of it.
    pub(crate) unexplained: f64,
    /// The length that later batches may have, where the one that failed was shorter.
    pub(super) longest: u64,
    pub(crate) assumed: Vec<Assumed>,
}

impl Budget {
    pub(super) fn of(facts: &Facts, model: Model, capacity: u64, usage: &Usage) -> Option<Self> {
        let stand_in = identify::stand_in(&model, facts);
        let model = Some(stand_in.unwrap_or(model)).filter(|model| is_budgeted(facts, model))?;
        let (capacity, room) = (capacity as f64, usage.room(capacity, facts) as f64);
        let witness = Witness::new(facts, room, capacity);
        let is_guessed = |setup: &Setup| {
            facts.job.role != Role::Serves && assumed(facts, setup).iter().any(Assumed::is_of_input)
        };

        let mut readings = readings::all(facts, model, capacity);
        for Reading { setup, doubts } in &mut readings {
            witness.anchor(setup);
            *doubts += u8::from(witness.doubts(setup));
        }
        readings.retain(|Reading { setup, .. }| witness.bears_out(setup, is_guessed(setup)));
        // Where much is unshown, an unusual setup that agrees is one of many that would.
        let least = readings
            .iter()
            .map(|reading| reading.doubts)
            .min()
            .filter(|&doubts| doubts == 0 || facts.job.shows_its_options())?;
        let likeliest = readings.into_iter().filter(|reading| reading.doubts == least);
        let mut setups: Vec<Setup> = likeliest.map(|reading| reading.setup).collect();
        let wanted = witness.wanted().unwrap_or(0.0);
        setups.sort_by_key(|setup| setup.needed() * (1.0 + ERROR) < wanted);

        let budget = Self {
            capacity,
            room,
            others: usage.other_processes.unwrap_or(0) as f64,
            unexplained: (wanted - setups[0].needed()).max(0.0),
            longest: readings::length(facts, &model).unwrap_or(0),
            assumed: stand_in
                .map(|_| Assumed::Dimensions)
                .into_iter()
                .chain(assumed(facts, &setups[0]))
                .collect(),
            setups,
        };
        // Where a batch has to be guessed, only what no batch changes can explain a failure.
        let explains = budget.is_whole() && !is_guessed(budget.setup())
            || facts.failure.is(Failed::Foreseen)
            || budget.fixed() > budget.limit();
        let [low, high] = budget.interval(Parts::total);
        (explains && high <= low * MAX_SPREAD).then_some(budget)
    }

    pub(crate) fn fits(&self) -> bool {
        self.setup().fits(self.room, self.capacity)
    }

    /// The same job, once other processes have left the device.
    pub(crate) fn alone(&self) -> Self {
        let mut alone = Self { room: self.room + self.others, others: 0.0, ..self.clone() };
        // They explain the failure, so no heavier setup has to.
        if alone.fits() {
            alone.setups.truncate(1);
        }
        alone
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setups[0]
    }

    /// What the likeliest setup holds at its peak.
    pub(crate) fn parts(&self) -> Parts {
        self.parts_of(self.setup())
    }

    fn parts_of(&self, setup: &Setup) -> Parts {
        let parts = setup.peak().parts;
        Parts { other: parts.other + self.unexplained, ..parts }
    }

    pub(crate) fn needed(&self) -> f64 {
        self.parts().total()
    }

    /// The least and the most that a part, or the total, can be.
    pub(crate) fn interval(&self, of: impl Fn(&Parts) -> f64) -> [f64; 2] {
        let sizes = || self.setups.iter().map(|setup| of(&self.parts_of(setup)));
        [
            sizes().fold(f64::MAX, f64::min) * (1.0 - ERROR),
            sizes().fold(0.0, f64::max) * (1.0 + ERROR),
        ]
    }

    /// What it needs at least, whatever the batch and its length.
    pub(crate) fn fixed(&self) -> f64 {
        self.fixed_after(&[])
    }

    pub(crate) fn fixed_after(&self, moves: &[Move]) -> f64 {
        let without_input =
            |setup: &Setup| Setup { batch: 0, length: 0, prompt: 0, ..setup.after(moves) }.needed();
        self.setups.iter().map(without_input).fold(f64::MAX, f64::min)
    }

    /// Whether the batch or its length is a guess.
    pub(crate) fn guesses_input(&self) -> bool {
        self.setup().has_batch() && self.assumed.iter().any(Assumed::is_of_input)
    }

    /// Whether more than the weights and their state is known.
    pub(crate) fn is_whole(&self) -> bool {
        self.setup().model.block.kind != Kind::Opaque
    }

    /// What the job may use: for an engine, its share.
    pub(crate) fn limit(&self) -> f64 {
        match self.setup().work {
            Work::Runs(Running { engine: Engine::Pooled(share), .. }) => {
                self.room.min(share * self.capacity)
            }
            _ => self.room,
        }
    }
}
