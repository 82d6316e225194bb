//! The evidence for and against one cause.

use super::arithmetic;
use crate::facts::Facts;
use crate::memory::{Memory, Shape, Tensor};
use crate::vocab::{Cite, Clue, Key, Text, tr};

/// How much a piece of evidence says, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// It fits the cause, and so would much else.
    Faint,
    /// Nothing is known, and this is the commonest cause.
    Fallback,
    /// The figures and frames are those of the commonest cause.
    Usual,
    /// It points to the cause, and often misleads.
    Hint,
    /// A frame or a size that belongs to the cause.
    Sign,
    /// It outranks the frames, which show only who asked last.
    Strong,
    /// The message names the cause.
    Decisive,
}

/// A statement, and the lines that show it.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) text: Text,
    pub(crate) cites: Vec<Cite>,
}

pub(super) struct Case<'a> {
    pub(super) facts: &'a Facts,
    pub(super) memory: &'a Memory,
    pub(super) support: Vec<(Weight, Reason)>,
    pub(super) refutation: Option<Text>,
}

/// Support that counts once it has its words.
#[must_use]
pub(super) struct Support<'c> {
    into: &'c mut Vec<(Weight, Reason)>,
    weight: Weight,
    /// `None` for a clue that the incident lacks.
    cites: Option<Vec<Cite>>,
}

impl Case<'_> {
    /// Support from the failure's own message.
    pub(super) fn support(&mut self, weight: Weight) -> Support<'_> {
        self.support_at(weight, &self.facts.failure.cite)
    }

    pub(super) fn support_at<'c>(
        &mut self,
        weight: Weight,
        cites: impl IntoIterator<Item = &'c Cite>,
    ) -> Support<'_> {
        let cites = Some(cites.into_iter().cloned().collect());
        Support { into: &mut self.support, weight, cites }
    }

    /// Support from a clue, if the incident has it.
    pub(super) fn support_if(&mut self, clue: Clue, weight: Weight) -> Support<'_> {
        let cites = self.facts.clues.get(clue).map(|cite| vec![cite.clone()]);
        Support { into: &mut self.support, weight, cites }
    }

    /// Support from the lines that give a tensor its size.
    pub(super) fn support_by_shape(&mut self, weight: Weight, shape: &Shape) -> Support<'_> {
        let Facts { failure, job, .. } = self.facts;
        let keys = if shape.tensor == Tensor::Weight {
            &[Key::Model][..]
        } else {
            &[job.batch_key, Key::SeqLen]
        };
        let cites = keys.iter().filter_map(|&key| job.settings.cite(key));
        self.support_at(weight, cites.chain(&failure.cite))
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

    pub(super) fn refute(&mut self, text: Text) {
        self.refutation.get_or_insert(text);
    }
}

impl Support<'_> {
    pub(super) fn because(self, text: Text) {
        self.into.extend(self.cites.map(|cites| (self.weight, Reason { text, cites })));
    }
}
