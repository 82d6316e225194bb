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
mod vary;
mod witness;

pub(crate) use assumed::Assumed;
pub(crate) use budget::Budget;
pub(crate) use card::card_names;
pub use card::{Card, CardError};
pub(crate) use floor::{Basis, Floor, Need};
pub(crate) use growth::{Growth, forecast};
pub(crate) use model::{Model, is_listed, starts_a_name, tells_size};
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
    /// By the log, or else by the name of its card.
    pub(crate) capacity: Option<u64>,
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
        match facts.job.settings.word(Key::Card).and_then(|name| name.parse().ok()) {
            Some(card) => Self::on(facts, card),
            None => {
                let named = facts.machine.card.as_deref().and_then(Card::largest_named);
                Self::new(facts, named, named.filter(Card::has_one_size))
            }
        }
    }

    pub(crate) fn on(facts: &Facts, card: Card) -> Self {
        Self::new(facts, Some(card), Some(card))
    }

    /// `sized` is the card, if its size is sure.
    fn new(facts: &Facts, card: Option<Card>, sized: Option<Card>) -> Self {
        let (model, usage) = (identify::model(&facts.job), Usage::of(facts));
        let capacity = facts
            .ledger
            .capacity
            .or(facts.ledger.free_at_start)
            .or(sized.filter(|_| facts.failure.on_device()).map(|card| card.capacity));
        let budget = model
            .zip(capacity)
            .and_then(|(model, capacity)| Budget::of(facts, model, capacity, &usage));
        let has_bf16 = card.is_some_and(|card| card.has_bf16)
            || facts.job.settings.is_on(Key::Bf16)
            || facts.failure.device == Some(DeviceKind::Tpu)
            || facts.failure.on_host();
        Self {
            card,
            capacity,
            has_bf16,
            model,
            floor: Floor::of(facts, model, card, capacity, &usage),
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
