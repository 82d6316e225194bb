//! Memory against its device, as a report draws it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::memory::Budget;
use crate::report::{Incident, sums, words};
use crate::vocab::{Bytes, Lang, Text};

/// A bar of parts, and a rule as long as the room for them.
#[derive(Serialize, JsonSchema)]
pub(super) struct Picture {
    parts: Vec<Slice>,
    /// What the parts come to, if they are a budget's.
    label: Option<String>,
    /// In bytes. The parts may come to more or to less.
    room: u64,
    room_label: String,
    /// What a budget rests on that the inputs do not show.
    caption: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Slice {
    /// A part of a budget, or `tensors`, `in_use`, `idle`, `outside`, `other_processes` or `free`.
    id: &'static str,
    name: String,
    bytes: u64,
    /// The same, rounded to what is known.
    size: String,
    /// How it comes about.
    sum: Option<String>,
}

impl Picture {
    pub(super) fn of(incident: &Incident, lang: Lang) -> Option<Self> {
        let budget = incident.telling_budget().map(|budget| Self::of_budget(budget, lang));
        budget.or_else(|| Self::of_usage(incident, lang))
    }

    pub(super) fn of_budget(budget: &Budget, lang: Lang) -> Self {
        let say = |text: Text| text.get(lang).to_owned();
        let slice = |row: sums::Row| Slice {
            id: row.holding.id(),
            name: say(row.name.into()),
            bytes: row.bytes as u64,
            size: Bytes::about(row.bytes).to_string(),
            sum: Some(say(row.sum)),
        };
        Self {
            parts: sums::rows(budget).into_iter().map(slice).collect(),
            label: Some(say(sums::needs(budget))),
            room: budget.limit() as u64,
            room_label: say(sums::room(budget)),
            caption: sums::assumed(budget).map(say),
        }
    }

    fn of_usage(Incident { facts, memory, .. }: &Incident, lang: Lang) -> Option<Self> {
        let parts = memory.usage.parts(facts);
        let room = facts.ledger.capacity.filter(|_| !parts.is_empty())?;
        let slice = |(part, bytes)| Slice {
            name: words::part_name(part, &facts.failure, &memory.usage).get(lang).to_owned(),
            id: part.id(),
            bytes,
            size: Bytes(bytes).to_string(),
            sum: None,
        };
        Some(Self {
            parts: parts.into_iter().map(slice).collect(),
            label: None,
            room,
            room_label: words::capacity(&facts.ledger, room).get(lang).to_owned(),
            caption: None,
        })
    }
}
