//! What follows about memory from the facts, worked out once. Numbers only: it knows no wording.

mod budget;
mod card;
pub(crate) mod fit;
mod growth;
mod model;
mod shapes;
mod usage;

pub(crate) use budget::{Basis, Budget, Need};
pub(crate) use card::{Card, card_names};
pub(crate) use growth::{Growth, forecast};
pub(crate) use model::{Model, tells_size};
pub(crate) use shapes::{Dimension, Shape, Shapes, Tensor};
pub(crate) use usage::{FULL, Part, Usage};

use crate::facts::Facts;
use crate::vocab::{DeviceKind, Key};

#[derive(Clone, Debug)]
pub(crate) struct Memory {
    pub(crate) card: Option<Card>,
    /// fp16 runs on every card, so this is false unless the log shows otherwise.
    pub(crate) has_bf16: bool,
    pub(crate) model: Option<Model>,
    pub(crate) usage: Usage,
    pub(crate) budget: Budget,
    pub(crate) shapes: Shapes,
    pub(crate) growth: Growth,
}

impl Memory {
    pub(crate) fn of(facts: &Facts) -> Self {
        let card = facts.machine.card.as_deref().and_then(Card::named);
        let model = facts.job.settings.word(Key::Model).and_then(Model::named);
        let usage = Usage::of(facts);
        let budget = Budget::of(facts, model, card, &usage);
        let has_bf16 = card.is_some_and(|card| card.has_bf16)
            || facts.failure.device == Some(DeviceKind::Tpu)
            || facts.failure.on_host();
        Self {
            card,
            has_bf16,
            model,
            usage,
            budget,
            shapes: Shapes::of(facts, model),
            growth: Growth::of(facts),
        }
    }
}
