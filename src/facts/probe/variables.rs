//! Who held the memory, by the probe's reading.

use super::Probe;
use crate::parse::Record;
use crate::vocab::{Cite, share};

/// A variable with this share of what was found is a large part of the failure.
const LARGE: f64 = 0.2;
/// It takes this much to blame one that does not grow.
const ABOUT_HALF: f64 = 0.45;
/// Fewer graphs than this may be those of one step.
const MANY_GRAPHS: u64 = 3;

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    /// Of a container.
    pub(crate) items: Option<u64>,
    /// With its graphs.
    pub(crate) bytes: u64,
    /// What its autograd graphs have saved, if it has any.
    pub(crate) graph: Option<u64>,
    /// The code that failed adds to it in a loop.
    pub(crate) grows: bool,
    /// It belongs to the forward pass, and ends with it.
    pub(crate) in_pass: bool,
    /// It is a model beside the one that ran.
    pub(crate) is_model: bool,
    pub(super) is_scalar: bool,
    pub(crate) cite: Cite,
}

impl Probe {
    pub(crate) fn is_large(&self, bytes: u64) -> bool {
        share(bytes, self.found) >= LARGE
    }

    pub(crate) fn is_mostly_unfound(&self) -> bool {
        self.unfound > self.found
    }

    /// The largest variable outside the pass, if it is about half of the whole or more.
    pub(crate) fn largest(&self) -> Option<&Variable> {
        let outside = self.variables.iter().find(|variable| !variable.in_pass);
        // A request for a copy of the data says nothing against it, and one for a pass does.
        let request = self.model.as_ref().and(self.requested).unwrap_or(0);
        let whole = self.found.saturating_add(self.unfound).saturating_add(request);
        outside.filter(|variable| share(variable.bytes, whole) >= ABOUT_HALF)
    }

    /// The large variable that has gained something at each step.
    pub(crate) fn leak(&self) -> Option<&Variable> {
        let steps = self.steps.as_ref().map(|&(count, _)| count);
        self.variables.iter().find(|variable| {
            let has_graphs = variable.graph > Some(0) && variable.items >= Some(MANY_GRAPHS);
            let has_one_a_step = steps
                .zip(variable.items)
                .is_some_and(|(steps, items)| steps >= MANY_GRAPHS && items.abs_diff(steps) <= 1);
            !variable.in_pass
                && self.is_large(variable.bytes)
                && (variable.grows && variable.items != Some(1) || has_graphs || has_one_a_step)
        })
    }

    /// What the graph of the failing pass has saved so far.
    pub(crate) fn graph_of_pass(&self) -> u64 {
        self.reading.first("pass").and_then(|pass| pass.bytes("saved")).unwrap_or(0)
    }

    /// All that the failing pass holds, if it had begun and its graph could be read.
    pub(crate) fn held_by_pass(&self) -> Option<u64> {
        let pass = self.reading.first("pass")?;
        let saved = if pass.is("graph", "yes") { pass.bytes("saved")? } else { 0 };
        let own = self.variables.iter().filter(|variable| variable.in_pass);
        Some(own.map(|variable| variable.bytes).fold(saved, u64::saturating_add))
    }

    /// What other models and data hold, which no change to the pass would free.
    pub(crate) fn aside(&self) -> u64 {
        let others = self.variables.iter().filter(|own| !own.in_pass && own.graph.is_none());
        others.map(|variable| variable.bytes).fold(0, u64::saturating_add)
    }
}

impl Variable {
    pub(crate) fn is_mostly_graph(&self) -> bool {
        self.graph > Some(self.bytes / 2)
    }

    pub(super) fn of(record: &Record) -> Option<Self> {
        let graph = record.bytes("graph");
        Some(Self {
            name: record.word("name")?.to_owned(),
            items: record.count("items"),
            bytes: record.bytes("size")?.saturating_add(graph.unwrap_or(0)),
            graph,
            grows: record.is("grows", "yes"),
            in_pass: record.is("in_pass", "yes"),
            is_model: record.word("params").is_some(),
            is_scalar: record.is("shape", "1"),
            cite: record.cite.clone(),
        })
    }
}
