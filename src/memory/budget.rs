//! What a job needs on one device, as far as the log's own figures bear that out.

use super::block::Kind;
use super::readings::{self, Assumed, Reading};
use super::setup::{Engine, Parts, Running, Setup, Work};
use super::usage::CONTEXT;
use super::{Model, Move, Usage, identify};
use crate::facts::{Facts, Job};
use crate::tools::Trait;
use crate::vocab::{Clue, Key, Kind as Failed, Phase, Role};

/// How far an estimate may be from a figure of the log before it contradicts it.
const TOLERANCE: f64 = 1.15;
/// How far the true peak may be from an estimate whose setup is right.
const ERROR: f64 = 0.05;
/// Readings further apart than this say too little to show. A weight's type alone makes 2.
const MAX_SPREAD: f64 = 2.4;

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    /// The setups that agree with the log, the likeliest first. A plan must suit them all.
    pub(crate) setups: Vec<Setup>,
    pub(crate) capacity: f64,
    /// What tensors can have of it, beside the context and other processes.
    pub(crate) room: f64,
    /// What other processes hold.
    pub(crate) others: f64,
    /// By how much the log's own figures exceed the estimate. No change is taken to save any of it.
    pub(crate) unexplained: f64,
    /// The length that later batches may have, where the one that failed was shorter.
    pub(super) longest: u64,
    pub(crate) assumed: Vec<Assumed>,
}

/// What keeps a job with a known model from having a budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// An option that no setup follows.
    Option(&'static str),
    /// What a device holds of a divided job turns on how it is divided, and among how many.
    Stage,
    Devices,
    /// An engine refuses devices that do not divide the model's heads.
    Heads(u64),
}

impl Obstacle {
    pub(crate) fn of(job: &Job, model: &Model) -> Option<Self> {
        let counts_devices = job.settings.get(Key::Devices).is_some() || job.devices > 1;
        let knows_stage = job.is_sharded || job.settings.get(Key::ZeroStage).is_some();
        let splits_heads = job.role == Role::Serves && !job.has(Trait::PlacesLayers);
        let all = [
            (job.is_divided() && !knows_stage, Self::Stage),
            (job.is_divided() && !counts_devices, Self::Devices),
            (splits_heads && !model.heads.is_multiple_of(job.devices), Self::Heads(model.heads)),
        ];
        job.unfollowed()
            .map(Self::Option)
            .or(all.into_iter().find_map(|(holds, obstacle)| holds.then_some(obstacle)))
    }
}

impl Budget {
    pub(super) fn of(facts: &Facts, model: Model, capacity: u64, usage: &Usage) -> Option<Self> {
        let Facts { failure, job, ledger, .. } = facts;
        let is_language = job.has(Trait::ReadsText)
            || job.role == Role::Serves
            || failure.is(Failed::Foreseen)
            || job.names_language_model;
        let stand_in = (model.family.is_empty()
            && model.block.kind == Kind::Opaque
            && is_language
            && !job.has(Trait::Diffuses))
        .then(|| identify::stand_in(model.parameters))
        .flatten();
        let (model, capacity) = (stand_in.unwrap_or(model), capacity as f64);
        let unusable = usage
            .unaccounted
            .unwrap_or(CONTEXT)
            .max(CONTEXT.min(usage.beside_allocator.unwrap_or(CONTEXT)))
            as f64;
        let room =
            (capacity - unusable).min(ledger.limit.map_or(capacity, |limit| limit as f64)).max(0.0);
        is_budgeted(facts, &model).then_some(())?;

        let mut readings = readings::all(facts, model, capacity);
        readings.iter_mut().for_each(|reading| anchor(&mut reading.setup, facts, capacity));
        let is_guessed =
            |setup: &Setup| job.role != Role::Serves && !readings::knows_input(facts, setup);
        readings.retain(|Reading { setup, .. }| {
            let need = if is_guessed(setup) { f64::MAX } else { setup.needed() };
            agrees(setup, need, facts, room, capacity)
        });
        let least = readings.iter().map(|reading| reading.doubts).min()?;
        readings.retain(|reading| reading.doubts == least);
        let mut setups: Vec<Setup> =
            readings.into_iter().map(|Reading { setup, .. }| setup).collect();
        let wanted = held(facts).map_or(0.0, |held| held + ledger.requested.unwrap_or(0) as f64);
        setups.sort_by_key(|setup| setup.needed() * (1.0 + ERROR) < wanted);
        let mut assumed = readings::assumed(facts, &setups[0]);
        assumed.splice(0..0, stand_in.map(|_| Assumed::Dimensions));
        let longest = readings::length(facts, &model).unwrap_or(0);
        let others = usage.other_processes.unwrap_or(0) as f64;
        let unexplained = (wanted - setups[0].needed()).max(0.0);
        let budget = Self { setups, capacity, room, others, unexplained, longest, assumed };

        // Where a batch has to be guessed, only what no batch changes can explain a failure.
        let explains = budget.is_whole() && !is_guessed(budget.setup())
            || failure.is(Failed::Foreseen)
            || budget.fixed() > budget.limit();
        let [low, high] = budget.interval(Parts::total);
        (explains && high <= low * MAX_SPREAD).then_some(budget)
    }

    /// The same job, once other processes have left the device.
    pub(crate) fn alone(&self) -> Self {
        Self { room: self.room + self.others, others: 0.0, ..self.clone() }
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

/// Whether what failed is something that a setup describes.
fn is_budgeted(Facts { failure, job, clues, .. }: &Facts, model: &Model) -> bool {
    const ENGINE_STARTS: [Failed; 3] =
        [Failed::KvCache, Failed::ContextTooLong, Failed::ComputeBuffer];
    const BESIDE_TRAINING: [Phase; 5] =
        [Phase::Eval, Phase::Generate, Phase::Save, Phase::Data, Phase::Compile];
    let at_start = failure.is_loading() || failure.is(Failed::Foreseen);
    let may_be_loading = failure.phase.is_none() && job.devices == 1 && job.steps_done == 0;
    let generates =
        failure.phase == Some(Phase::Generate) && job.settings.get(Key::Accumulation).is_none();
    let sees = model.sees && clues.has(Clue::UnderVision);
    let is_described = match job.role {
        Role::Computes => false,
        // How much of a model that only runs is kept in RAM, a log seldom says.
        role if role != Role::Trains && job.uses(Key::Offload) && !job.has(Trait::PlacesLayers) => {
            false
        }
        _ if at_start => true,
        Role::Serves => failure.is_any(&ENGINE_STARTS),
        Role::Trains => !sees && !failure.in_phase(&BESIDE_TRAINING),
        Role::Infers => may_be_loading || generates && !sees,
        Role::Unknown => may_be_loading,
    };
    failure.on_device() && is_described && Obstacle::of(job, model).is_none()
}

/// Takes the sizes that an engine prints in place of those that are worked out.
fn anchor(setup: &mut Setup, Facts { failure, ledger, .. }: &Facts, capacity: f64) {
    let (Work::Runs(mut running), own) = (setup.work, setup.peak().parts) else { return };
    let share = match running.engine {
        Engine::Pooled(share) => share,
        Engine::Layered(_) => {
            setup.bits = ledger
                .weights
                .map(|file| file as f64 * 8.0 / setup.model.parameters as f64)
                .or(setup.bits);
            return;
        }
        Engine::Plain => return,
    };
    let scale = |stated: Option<u64>, own: f64| {
        stated.filter(|_| own > 0.0).map_or(1.0, |stated| stated as f64 / own)
    };
    let is_about_length = failure.is(Failed::ContextTooLong);
    running.weights_scale = scale(ledger.weights, own.weights);
    running.cache_scale = scale(ledger.requested.filter(|_| is_about_length), own.kv_cache);
    let by_tokens = ledger
        .fits
        .filter(|_| is_about_length)
        .map(|tokens| tokens as f64 * setup.cache_per_token(&running));
    let left = by_tokens.or(ledger.room.map(|room| room as f64));
    running.overhead =
        left.map(|left| share * capacity - own.weights * running.weights_scale - left);
    setup.work = Work::Runs(running);
}

/// What the job had in tensors when it failed.
fn held(Facts { job, ledger, .. }: &Facts) -> Option<f64> {
    ledger.allocated.filter(|_| job.has(Trait::CountsTensors)).map(|bytes| bytes as f64)
}

/// `most` is what the setup can have needed.
fn agrees(
    setup: &Setup,
    most: f64,
    facts @ Facts { failure, job, ledger, .. }: &Facts,
    room: f64,
    capacity: f64,
) -> bool {
    if failure.is(Failed::Foreseen) {
        return true;
    }
    let (peak, held) = (setup.peak().parts, held(facts));
    let at_most = |size: f64, bound: f64| size <= bound * TOLERANCE;
    // What had been reached must have fitted, and be among what the log counts.
    let was_held = |size: f64| at_most(size, held.unwrap_or(room));
    let wanted = held.map_or(room, |held| held + ledger.requested.unwrap_or(0) as f64);
    let training = match &setup.work {
        Work::Trains(training) => training,
        Work::Runs(Running { overhead: Some(..0.0), .. }) => return false,
        Work::Runs(Running { engine: Engine::Pooled(share), .. }) if !failure.is_loading() => {
            return at_most((share * capacity).min(room), peak.total())
                && at_most(peak.weights, room);
        }
        // Each part is one buffer, so the request is the size of the one that failed.
        Work::Runs(Running { engine: Engine::Layered(_), .. }) => {
            let is_request = |size: f64| {
                ledger.requested.is_none_or(|request| {
                    at_most(size, request as f64) && at_most(request as f64, size)
                })
            };
            let (placed, failed) = if failure.is(Failed::ModelBuffer) {
                (0.0, Some(peak.weights))
            } else if failure.is(Failed::KvCache) {
                (peak.weights, Some(peak.kv_cache))
            } else {
                (peak.weights + peak.kv_cache, None)
            };
            return at_most(room, peak.total())
                && at_most(placed, room)
                && failed.is_none_or(is_request);
        }
        Work::Runs(_) if failure.is_loading() || failure.phase.is_none() => {
            return at_most(wanted.min(room), peak.weights);
        }
        Work::Runs(_) => return at_most(wanted, most) && was_held(peak.weights),
    };
    let moments = setup.train(training);
    let was_reached = match failure.phase {
        Some(Phase::Load) => return at_most(wanted, moments.loaded.weights),
        _ if job.steps_done > 2 => at_most(peak.total(), room),
        Some(Phase::Loss) => {
            // Transformers has the logits, and a copy of them in 32 bits, before it calls the kernel.
            let in_kernel = job.has(Trait::ReadsText)
                && failure.operator.as_deref().is_some_and(|name| name.contains("cross_entropy"));
            let logits = if in_kernel { moments.logits_before_kernel } else { 0.0 };
            was_held(moments.loaded.weights + moments.before_loss.activations + logits)
        }
        Some(Phase::Backward) => {
            at_most(moments.loaded.weights + moments.before_loss.activations, room)
        }
        Some(Phase::Optimizer) => {
            at_most(moments.first_pass(), room) && at_most(wanted, moments.update.total())
        }
        _ => true,
    };
    was_reached && was_held(moments.loaded.weights) && at_most(wanted, most)
}
