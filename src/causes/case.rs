//! The evidence for and against one cause.

use super::arithmetic;
use crate::facts::{Facts, Given, Lever};
use crate::memory::{Memory, Shape, Tensor};
use crate::tools::Change;
use crate::vocab::{Cite, Clue, Fix, Key, Source, Text, tr};

/// How much a signal says. Its points add to those of the cause's other sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// It fits the cause, and so would much else.
    Faint = 1,
    /// It fits the cause better than it fits most.
    Fair = 2,
    /// It is how the cause usually looks, and enough where nothing points elsewhere.
    Usual = 3,
    /// It points to the cause, and often misleads. Two make a sign.
    Hint = 4,
    /// A frame or a size that belongs to the cause. It outweighs how the commonest cause looks.
    Sign = 7,
    /// It outweighs a sign and a hint together: the frames show only who asked last.
    Strong = 12,
    /// The message names the cause, and no sum of others comes near it.
    Decisive = 100,
}

/// A statement, and the lines that show it.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) text: Text,
    pub(crate) cites: Vec<Cite>,
}

pub(super) struct Signal {
    pub(super) origin: Source,
    pub(super) weight: Weight,
    pub(super) reason: Reason,
}

pub(super) struct Case<'a> {
    pub(super) facts: &'a Facts,
    pub(super) memory: &'a Memory,
    pub(super) support: Vec<Signal>,
    pub(super) doubts: Vec<Signal>,
    /// What the log proves against the cause, whatever supports it.
    pub(super) refutation: Option<Text>,
}

/// A signal that counts once it has its words.
#[must_use]
pub(super) struct Unworded<'c> {
    into: &'c mut Vec<Signal>,
    source: Source,
    weight: Weight,
    /// `None` for a clue that the incident lacks.
    cites: Option<Vec<Cite>>,
}

impl<'a> Case<'a> {
    pub(super) fn new(facts: &'a Facts, memory: &'a Memory) -> Self {
        Self { facts, memory, support: Vec::new(), doubts: Vec::new(), refutation: None }
    }

    /// Support that the failure's own message shows.
    pub(super) fn support(&mut self, source: Source, weight: Weight) -> Unworded<'_> {
        self.support_at(source, weight, &self.facts.failure.cite)
    }

    pub(super) fn support_at<'c>(
        &mut self,
        source: Source,
        weight: Weight,
        cites: impl IntoIterator<Item = &'c Cite>,
    ) -> Unworded<'_> {
        let cites = Some(cites.into_iter().cloned().collect());
        Unworded { into: &mut self.support, source, weight, cites }
    }

    /// Support from a clue, if the incident has it.
    pub(super) fn support_if(&mut self, clue: Clue, weight: Weight) -> Unworded<'_> {
        let cites = self.facts.clues.get(clue).map(|cite| vec![cite.clone()]);
        Unworded { into: &mut self.support, source: clue.origin(), weight, cites }
    }

    /// Support from an option that the job was given, if a fix would take it away.
    pub(super) fn support_if_undone(&mut self, fix: Fix, weight: Weight) {
        let lever = self.facts.job.lever(Change::For(fix));
        let Some(Given { name, .. }) = lever.and_then(Lever::to_remove) else { return };
        let is_new = self.support.iter().all(|signal| signal.origin != Source::Settings);
        if is_new {
            self.support_at(Source::Settings, weight, [])
                .because(tr!("{name} is set", "设置了 {name}"));
        }
    }

    /// What counts against the cause, and does not disprove it.
    pub(super) fn doubt(&mut self, source: Source, weight: Weight) -> Unworded<'_> {
        let cites = Some(Vec::from_iter(self.facts.failure.cite.clone()));
        Unworded { into: &mut self.doubts, source, weight, cites }
    }

    pub(super) fn doubt_if(&mut self, clue: Clue, weight: Weight) -> Unworded<'_> {
        let cites = self.facts.clues.get(clue).map(|cite| vec![cite.clone()]);
        Unworded { into: &mut self.doubts, source: clue.origin(), weight, cites }
    }

    /// Support from the lines that give a tensor its size.
    pub(super) fn support_by_shape(&mut self, weight: Weight, shape: &Shape) -> Unworded<'_> {
        let Facts { failure, job, .. } = self.facts;
        let keys = if shape.tensor == Tensor::Weight {
            &[Key::Model][..]
        } else {
            &[job.batch_key, Key::SeqLen]
        };
        let cites = keys.iter().filter_map(|&key| job.settings.cite(key));
        self.support_at(Source::Figures, weight, cites.chain(&failure.cite))
    }

    /// Support from the size of the request, which is only faint when other tensors have it too.
    pub(super) fn support_if_sized(&mut self, tensors: &[Tensor], weight: Weight) {
        let (shapes, is_meant) =
            (&self.memory.shapes.fitting, |shape: &Shape| tensors.contains(&shape.tensor));
        let Some(shape) = shapes.iter().find(|shape| is_meant(shape)) else { return };
        let sum = arithmetic::factors(&self.facts.ledger, shape);
        if shapes.iter().all(is_meant) {
            return self.support_by_shape(weight, shape).because(sum);
        }
        self.support_by_shape(Weight::Faint, shape).because(tr!(
            "{sum}, though another tensor has that size too",
            "{sum}，但另有张量也是这个大小",
            sum
        ));
    }

    /// For a cause that is the same size whatever the batch.
    pub(super) fn weigh_runs_for_fixed_size(&mut self) {
        let Facts { runs, .. } = self.facts;
        if let Some(batch) = runs.passed_with(Key::Batch) {
            self.refute(tr!("a run at a batch of {batch} passed", "batch 为 {batch} 的运行成功了"));
        } else if let Some(batch) = runs.same_request_at {
            self.support_at(Source::Runs, Weight::Sign, []).because(tr!("the request was the same at a batch of {batch}, so it is the model's and not the batch's", "batch 为 {batch} 时的申请量完全相同，所以它来自模型而不是 batch"));
        }
    }

    pub(super) fn refute(&mut self, text: Text) {
        self.refutation.get_or_insert(text);
    }
}

impl Unworded<'_> {
    pub(super) fn because(self, text: Text) {
        let Self { into, source, weight, cites } = self;
        into.extend(cites.map(|cites| Signal {
            origin: source,
            weight,
            reason: Reason { text, cites },
        }));
    }
}
