//! What follows about memory from the facts, worked out once. Numbers only: it knows no wording.

mod activations;
mod assumed;
mod bits;
mod block;
mod budget;
mod card;
mod floor;
mod growth;
pub(crate) mod guess;
mod identify;
mod model;
mod moves;
mod obstacle;
mod readings;
mod running;
mod search;
mod setup;
mod shapes;
mod training;
mod usage;
mod witness;

pub(crate) use assumed::Assumed;
pub(crate) use budget::Budget;
pub(crate) use card::card_names;
pub use card::{Card, CardError};
pub(crate) use floor::{Basis, Floor, Need};
pub(crate) use growth::{Growth, forecast};
pub(crate) use model::{Model, tells_size};
pub(crate) use moves::Move;
pub(crate) use obstacle::Obstacle;
pub(crate) use search::Means;
pub(crate) use setup::{Engine, Holding, Optimizer, Parts, Setup, Work};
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
    pub(crate) floor: Floor,
    pub(crate) budget: Option<Budget>,
    pub(crate) shapes: Shapes,
    pub(crate) growth: Growth,
}

impl Memory {
    pub(crate) fn of(facts: &Facts) -> Self {
        Self::on(facts, facts.machine.card.as_deref().and_then(Card::largest_named))
    }

    pub(crate) fn on(facts: &Facts, card: Option<Card>) -> Self {
        let (model, usage) = (identify::model(&facts.job), Usage::of(facts));
        let capacity = facts
            .ledger
            .capacity
            .or(facts.ledger.free_at_start)
            .or(card.filter(Card::has_one_size).map(|card| card.capacity));
        let budget = model
            .zip(capacity)
            .and_then(|(model, capacity)| Budget::of(facts, model, capacity, &usage));
        let has_bf16 = card.is_some_and(|card| card.has_bf16)
            || facts.job.settings.is_on(Key::Bf16)
            || facts.failure.device == Some(DeviceKind::Tpu)
            || facts.failure.on_host();
        Self {
            card,
            has_bf16,
            model,
            floor: Floor::of(facts, model, card, &usage),
            usage,
            budget,
            shapes: Shapes::of(facts, model),
            growth: Growth::of(facts),
        }
    }
}

/// The few names that are most like `wanted`.
fn nearest(wanted: &str, names: impl Iterator<Item = String>) -> Vec<String> {
    const LONGEST: usize = 64;
    let (wanted, names): (String, Vec<String>) =
        (wanted.to_lowercase().chars().take(LONGEST).collect(), names.collect());
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    similar::get_close_matches(wanted.as_str(), &names, 3, 0.4)
        .into_iter()
        .map(str::to_owned)
        .collect()
}
