//! Factors a request against dimensions that the log states or a named model implies.

use std::ops::RangeInclusive;

use super::Incident;
use crate::model::Model;
use crate::parse::Field;
use crate::vocab::{
    Bytes, Cite, Clue, DeviceKind, Framework, Key, MIB, Phase, Phrase, Text, product, tr,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tensor {
    Scores,
    Logits,
    FeedForward,
    Hidden,
    Weight,
}

/// A count, if it is known, and its name.
type Dimension = (Option<u64>, Phrase);

const BATCH: Phrase = Phrase::new("batch", "batch");
const TOKENS: Phrase = Phrase::new("tokens", "token");
const HEADS: Phrase = Phrase::new("heads", "注意力头");
const VOCAB: Phrase = Phrase::new("vocabulary", "词表");
const HIDDEN: Phrase = Phrase::new("hidden", "隐藏维度");
const FUSED: Phrase = Phrase::new("gate and up", "gate 与 up");
const FFN: Phrase = Phrase::new("feed-forward", "前馈维度");

/// A tensor that has the size of the request.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) tensor: Tensor,
    /// The arithmetic.
    pub(crate) text: Text,
    pub(crate) cites: Vec<Cite>,
}

impl Incident {
    pub(crate) fn model(&self) -> Option<Model> {
        Model::named(self.settings.word(Key::Model)?)
    }

    /// The sizes that the tensor may have had, given how the request was rounded and printed.
    fn tensor_sizes(&self) -> Option<RangeInclusive<u64>> {
        let printed = self.figures.get(Field::Requested)?;
        let in_segments = self.framework == Framework::PyTorch
            && matches!(
                self.device,
                Some(DeviceKind::Cuda | DeviceKind::Hip | DeviceKind::Npu | DeviceKind::Xpu)
            )
            && !self.has(Clue::AsyncAllocator);
        // These two stand for every small tensor, and say only that the device was full.
        if in_segments && (printed.bytes <= 2 * MIB || printed.bytes == 20 * MIB) {
            return None;
        }
        let rounding = if in_segments { 2 * MIB - 1 } else { 512 };
        let error = if in_segments && printed.error < MIB { 0 } else { printed.error };
        Some(printed.bytes.saturating_sub(rounding + error)..=printed.bytes.saturating_add(error))
    }

    /// The tensors of the stated model that fit the request.
    pub(crate) fn shapes(&self) -> Vec<Shape> {
        let model = self.model();
        self.fitting(|key, implied| self.settings.count(key).or(model.map(implied)))
    }

    /// The tensors of another model that fit it, whatever dimensions the log states.
    pub(crate) fn shapes_of(&self, model: Model) -> Vec<Shape> {
        self.fitting(|_, implied| Some(implied(model)))
    }

    fn fitting(&self, stated: impl Fn(Key, fn(Model) -> u64) -> Option<u64>) -> Vec<Shape> {
        let (Some(sizes), Some(requested)) = (self.tensor_sizes(), self.requested().map(Bytes))
        else {
            return Vec::new();
        };

        let (hidden, ffn) = (
            (stated(Key::Hidden, |model| model.hidden), HIDDEN),
            (stated(Key::Ffn, |model| model.ffn), FFN),
        );
        let (heads, vocab) = (
            (stated(Key::Heads, |model| model.heads), HEADS),
            (stated(Key::Vocab, |model| model.vocab), VOCAB),
        );
        let (batch, tokens) = ((self.batch(), BATCH), (self.settings.count(Key::SeqLen), TOKENS));
        let shifted = (tokens.0.map(|count| count.saturating_sub(1)), TOKENS);
        let fused = (self.is_serving().then_some(2), FUSED);
        let candidates: [(Tensor, &[Dimension]); 9] = [
            (Tensor::Scores, &[batch, heads, tokens, tokens]),
            (Tensor::Logits, &[batch, tokens, vocab]),
            (Tensor::Logits, &[batch, shifted, vocab]),
            (Tensor::FeedForward, &[batch, tokens, ffn]),
            (Tensor::Hidden, &[batch, tokens, hidden]),
            (Tensor::Weight, &[fused, hidden, ffn]),
            (Tensor::Weight, &[hidden, ffn]),
            (Tensor::Weight, &[hidden, hidden]),
            (Tensor::Weight, &[vocab, hidden]),
        ];
        let fit = |&(tensor, dimensions): &(Tensor, &[Dimension])| {
            let counts: Vec<u64> =
                dimensions.iter().map(|(count, _)| *count).collect::<Option<_>>()?;
            // Engines load in 16 bits. Softmax, loss and optimizer work in fp32 whatever the rest does.
            let is_possible = |size: &u64| {
                if tensor == Tensor::Weight && self.is_serving() {
                    return *size == self.settings.weight_size().unwrap_or(2);
                }
                self.settings.element_size().is_none_or(|own| {
                    own == *size
                        || *size == 4 && !matches!(tensor, Tensor::FeedForward | Tensor::Hidden)
                })
            };
            let elements = product(counts.iter().copied())?;
            let size = [4, 2].into_iter().filter(is_possible).find(|&size| {
                elements.checked_mul(size).is_some_and(|bytes| sizes.contains(&bytes))
            })?;
            let factors = Text::join(
                counts
                    .iter()
                    .zip(dimensions)
                    .map(|(count, (_, name))| tr!("{count} ({name})", "{count}（{name}）", name)),
                " × ",
            );
            let keys = if tensor == Tensor::Weight {
                vec![Key::Model]
            } else {
                vec![self.batch_key(), Key::SeqLen]
            };
            Some(Shape {
                tensor,
                text: tr!(
                    "{requested} = {factors} × {size} bytes",
                    "{requested} = {factors} × {size} 字节",
                    factors
                ),
                cites: keys
                    .into_iter()
                    .filter_map(|key| self.settings.cite(key))
                    .chain(&self.cite)
                    .cloned()
                    .collect(),
            })
        };
        let mut shapes: Vec<Shape> = candidates.iter().filter_map(fit).collect();
        // A traceback that ends outside attention rules its scores out.
        let may_be_scores = self.frames.len() < 2
            || self.phase == Some(Phase::Backward)
            || self.has(Clue::InAttentionLayer)
            || self.has(Clue::InScores);
        shapes.retain(|shape| shape.tensor != Tensor::Scores || may_be_scores);
        shapes.dedup_by_key(|shape| shape.tensor);
        shapes
    }

    /// Whether the stated shape is that of a dense layer on a flattened image.
    pub(crate) fn is_one_huge_matrix(&self) -> bool {
        let shape = &self.figures.shape;
        shape.len() == 2 && product(shape.iter().copied()) >= Some(100_000_000)
    }

    /// The side of a stated shape whose last two dimensions are equal and large.
    pub(crate) fn square_side(&self) -> Option<u64> {
        let [.., rows, columns] = self.figures.shape[..] else { return None };
        (rows == columns && rows >= 256).then_some(rows)
    }
}
