//! What a budget rests on that nothing shows.

use super::bits;
use super::block::Kind;
use super::readings::{stated_bytes, stated_length};
use super::setup::{Holding, Optimizer, Setup, Training};
use crate::facts::Facts;
use crate::tools::Trait;
use crate::vocab::{Clue, Key, Role};

/// Something that the job does not show, and that the budget rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assumed {
    /// The dimensions of a listed model of its size.
    Dimensions,
    /// That it trains.
    Training,
    Batch,
    Length,
    Prompt,
    Devices,
    WeightType,
    Bits,
    Attention,
    Head,
    Optimizer,
    Adapters,
    Checkpoints,
    Autocast,
}

impl Assumed {
    pub(super) fn is_of_input(&self) -> bool {
        matches!(self, Self::Batch | Self::Length | Self::Prompt)
    }
}

/// What the job does not show, of all that its budget rests on.
pub(super) fn assumed(facts: &Facts, setup: &Setup) -> Vec<Assumed> {
    let (job, model, training) = (&facts.job, &setup.model, setup.training());
    let is_unsaid = |key| job.settings.get(key).is_none() && !job.uses(key);
    let (has_layers, trains) =
        (model.block.kind != Kind::Opaque, |holds: fn(&Training) -> bool| {
            training.is_some_and(holds)
        });
    let all = [
        (Assumed::Training, training.is_some() && job.is_role_assumed),
        (
            Assumed::Batch,
            has_layers && job.role != Role::Serves && job.settings.count(Key::Batch).is_none(),
        ),
        (
            Assumed::Length,
            has_layers && stated_length(job, model).is_none() && facts.ledger.wanted.is_none(),
        ),
        (
            Assumed::Devices,
            setup.split(Holding::Optimizer) > 1
                && job.settings.get(Key::Devices).is_none()
                && training.is_some(),
        ),
        (Assumed::Prompt, job.has(Trait::AddsPrompt) && setup.prompt == 0),
        (
            Assumed::Bits,
            job.has(Trait::PlacesLayers)
                && bits::of_file(job).is_none()
                && facts.ledger.weights.is_none(),
        ),
        (
            Assumed::WeightType,
            setup.bits.is_none()
                && Setup { weight_bytes: 1.0, ..*setup }.needed() < setup.needed()
                && stated_bytes(job).is_none()
                && facts.ledger.weights.is_none(),
        ),
        (Assumed::Attention, training.is_some() && model.heads > 0 && is_unsaid(Key::Attention)),
        (
            Assumed::Head,
            training.is_some() && model.block.kind == Kind::Encoder && job.probed.is_none(),
        ),
        (
            Assumed::Optimizer,
            is_unsaid(Key::Optimizer) && trains(|training| training.optimizer != Optimizer::Paged),
        ),
        (Assumed::Adapters, is_unsaid(Key::Lora) && trains(|training| training.uses_adapters)),
        (
            Assumed::Checkpoints,
            is_unsaid(Key::Checkpointing)
                && !facts.clues.has(Clue::UnderCheckpointing)
                && trains(|training| training.checkpoints),
        ),
        (
            Assumed::Autocast,
            job.settings.element_size() != Some(2) && trains(|training| training.autocasts),
        ),
    ];
    all.into_iter().filter_map(|(assumed, holds)| holds.then_some(assumed)).collect()
}
