//! Holds a setup against the figures of the log that it is meant to explain.

use super::setup::{Engine, Running, Setup, Training, Work};
use crate::facts::Facts;
use crate::tools::Trait;
use crate::vocab::{Kind, Phase};

/// How far an estimate may be from a figure of the log before it contradicts it.
const TOLERANCE: f64 = 1.15;

pub(super) struct Witness<'a> {
    facts: &'a Facts,
    room: f64,
    capacity: f64,
    /// What the job had in tensors when it failed.
    held: Option<f64>,
}

fn at_most(size: f64, bound: f64) -> bool {
    size <= bound * TOLERANCE
}

impl<'a> Witness<'a> {
    pub(super) fn new(facts: &'a Facts, room: f64, capacity: f64) -> Self {
        let held = facts.ledger.allocated.filter(|_| facts.job.has(Trait::CountsTensors));
        let held = match &facts.probe {
            Some(probe) if facts.failure.on_host() => {
                Some(probe.found.saturating_sub(probe.aside()))
            }
            Some(probe) => held.map(|bytes| bytes.saturating_sub(probe.aside())),
            None => held,
        };
        Self { facts, room, capacity, held: held.map(|bytes| bytes as f64) }
    }

    /// What the job would have held, had its request been met.
    pub(super) fn wanted(&self) -> Option<f64> {
        Some(self.held? + self.facts.ledger.requested.unwrap_or(0) as f64)
    }

    /// Takes the sizes that an engine prints in place of those that are worked out.
    pub(super) fn anchor(&self, setup: &mut Setup) {
        let Facts { failure, ledger, .. } = self.facts;
        match setup.work {
            Work::Runs(Running { engine: Engine::Layered(_), .. }) => {
                let of_file = |bytes: u64| bytes as f64 * 8.0 / setup.model.parameters as f64;
                setup.bits = ledger.weights.map(of_file).or(setup.bits);
            }
            Work::Runs(mut running @ Running { engine: Engine::Pooled(share), .. }) => {
                let (own, is_about_length) = (setup.peak().parts, failure.is(Kind::ContextTooLong));
                let scale = |stated: Option<u64>, own: f64| {
                    stated.filter(|_| own > 0.0).map_or(1.0, |stated| stated as f64 / own)
                };
                running.weights_scale = scale(ledger.weights, own.weights);
                running.cache_scale =
                    scale(ledger.requested.filter(|_| is_about_length), own.kv_cache);
                let tokens = ledger.fits.filter(|_| is_about_length);
                let by_tokens =
                    tokens.map(|tokens| tokens as f64 * setup.cache_per_token(&running));
                let for_cache = by_tokens.or(ledger.room.map(|room| room as f64));
                let beside_weights = share * self.capacity - own.weights * running.weights_scale;
                running.overhead = for_cache.map(|cache| beside_weights - cache);
                setup.work = Work::Runs(running);
            }
            _ => {}
        }
    }

    /// Whether it would have come as far as the job did, and failed there. One whose input is a
    /// guess may have needed any amount more.
    pub(super) fn bears_out(&self, setup: &Setup, is_guessed: bool) -> bool {
        let would_fail = is_guessed || self.is_within(setup.needed());
        match &setup.work {
            _ if self.facts.failure.is(Kind::Foreseen) => true,
            Work::Trains(training) => self.bears_out_training(setup, training, would_fail),
            Work::Runs(running) => self.bears_out_running(setup, running, would_fail),
        }
    }

    /// Whether the log counts too little for the logits, and the 32-bit copy of them, that
    /// Transformers makes before it calls the loss's kernel. A model with a loss of its own need not.
    pub(super) fn doubts(&self, setup: &Setup) -> bool {
        let Facts { failure, job, .. } = self.facts;
        let in_kernel = job.has(Trait::ReadsText)
            && failure.operator.as_deref().is_some_and(|name| name.contains("cross_entropy"));
        setup.training().filter(|_| in_kernel).map(|training| setup.train(training)).is_some_and(
            |moments| {
                !self.was_held(
                    moments.loaded.weights
                        + moments.before_loss.activations
                        + moments.logits_before_kernel,
                )
            },
        )
    }

    /// Whether what failed is no more than this.
    fn is_within(&self, need: f64) -> bool {
        at_most(self.wanted().unwrap_or(self.room), need)
    }

    fn was_held(&self, size: f64) -> bool {
        at_most(size, self.held.unwrap_or(self.room))
    }

    fn fitted(&self, size: f64) -> bool {
        at_most(size, self.room)
    }

    fn bears_out_training(&self, setup: &Setup, training: &Training, would_fail: bool) -> bool {
        let (Facts { failure, job, .. }, moments) = (self.facts, setup.train(training));
        let (weights, activations) = (moments.loaded.weights, moments.before_loss.activations);
        let was_reached = match failure.phase {
            Some(Phase::Load) => return self.is_within(weights),
            _ if job.steps_done > 2 => self.fitted(setup.needed()),
            Some(Phase::Loss) => self.was_held(weights + activations),
            Some(Phase::Backward) => self.fitted(weights + activations),
            Some(Phase::Optimizer) => {
                self.fitted(moments.first_pass()) && self.is_within(moments.update.total())
            }
            _ => true,
        };
        was_reached && self.was_held(weights) && would_fail
    }

    fn bears_out_running(&self, setup: &Setup, running: &Running, would_fail: bool) -> bool {
        let (Facts { failure, ledger, .. }, peak) = (self.facts, setup.peak().parts);
        // Each part is one buffer, so the request is the size of the one that failed.
        let is_request = |size: f64| {
            ledger
                .requested
                .is_none_or(|bytes| at_most(size, bytes as f64) && at_most(bytes as f64, size))
        };
        match running.engine {
            _ if running.overhead.is_some_and(|bytes| bytes < 0.0) => false,
            Engine::Pooled(share) if !failure.is_loading() => {
                at_most(self.room.min(share * self.capacity), peak.total())
                    && self.fitted(peak.weights)
            }
            Engine::Layered(_) if !at_most(self.room, peak.total()) => false,
            Engine::Layered(_) if failure.is(Kind::ModelBuffer) => is_request(peak.weights),
            Engine::Layered(_) if failure.is(Kind::KvCache) => {
                self.fitted(peak.weights) && is_request(peak.kv_cache)
            }
            Engine::Layered(_) => self.fitted(peak.weights + peak.kv_cache),
            _ if failure.is_loading() || failure.phase.is_none() => {
                self.is_within(peak.weights) || at_most(self.room, peak.weights)
            }
            _ => would_fail && self.was_held(peak.weights),
        }
    }
}
