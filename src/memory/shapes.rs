//! Factors a request against dimensions that the log states or a named model implies.

use std::ops::RangeInclusive;

use super::Model;
use crate::facts::Facts;
use crate::tools::Trait;
use crate::vocab::{Clue, DeviceKind, Key, MIB, Phase, Role, product};
use Dimension::*;

#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    /// The tensors of the stated model that have the size of the request.
    pub(crate) fitting: Vec<Shape>,
    /// Where none has, a larger model of its family with such a tensor.
    pub(crate) of_larger_model: Option<(Model, Shape)>,
    /// Where no model is stated, the embedding of a listed one that has just that size.
    pub(crate) embedding: Option<Shape>,
    /// The side of a stated shape whose last two dimensions are equal and large.
    pub(crate) square_side: Option<u64>,
    /// Whether the stated shape is that of a dense layer on a flattened image.
    pub(crate) is_one_huge_matrix: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) tensor: Tensor,
    pub(crate) factors: Vec<(u64, Dimension)>,
    pub(crate) element_size: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tensor {
    Scores,
    Logits,
    FeedForward,
    Hidden,
    Weight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Batch,
    Tokens,
    /// All but the last, which has no next one to predict.
    ShiftedTokens,
    Heads,
    Vocab,
    Hidden,
    Ffn,
    /// The gate and up matrices, which engines keep as one.
    Fused,
}

const TENSORS: [(Tensor, &[Dimension]); 9] = [
    (Tensor::Scores, &[Batch, Heads, Tokens, Tokens]),
    (Tensor::Logits, &[Batch, Tokens, Vocab]),
    (Tensor::Logits, &[Batch, ShiftedTokens, Vocab]),
    (Tensor::FeedForward, &[Batch, Tokens, Ffn]),
    (Tensor::Hidden, &[Batch, Tokens, Hidden]),
    (Tensor::Weight, &[Fused, Hidden, Ffn]),
    (Tensor::Weight, &[Hidden, Ffn]),
    (Tensor::Weight, &[Hidden, Hidden]),
    (Tensor::Weight, &[Vocab, Hidden]),
];

impl Shapes {
    pub(super) fn of(facts: &Facts, model: Option<Model>) -> Self {
        let (settings, shape) = (&facts.job.settings, &facts.ledger.shape);
        let fitting = fit(facts, |key, implied| {
            settings.count(key).or(model.map(implied).filter(|&count| count > 0))
        });
        let mut larger = model
            .filter(|model| fitting.is_empty() && !model.family.is_empty())
            .into_iter()
            .flat_map(Model::larger_siblings);
        let of_larger_model = larger.find_map(|model| {
            let mut shapes = fit(facts, |_, implied| Some(implied(model))).into_iter();
            Some((
                model,
                shapes.find(|shape| !matches!(shape.tensor, Tensor::Weight | Tensor::Logits))?,
            ))
        });
        let square = shape.last_chunk().filter(|&&[rows, columns]| rows == columns && rows >= 256);
        Self {
            fitting,
            of_larger_model,
            embedding: model.map_or_else(|| listed_embedding(facts), |_| None),
            square_side: square.map(|&[side, _]| side),
            is_one_huge_matrix: shape.len() == 2
                && product(shape.iter().copied()) >= Some(100_000_000),
        }
    }
}

/// Only a request that is stated to the byte, since among so many a rounded one matches by chance.
fn listed_embedding(Facts { ledger, .. }: &Facts) -> Option<Shape> {
    let bytes =
        ledger.requested.filter(|bytes| ledger.rounding == 0 && !bytes.is_multiple_of(MIB))?;
    Model::all().find_map(|Model { vocab, hidden, .. }| {
        let element_size = [4, 2].into_iter().find(|size| vocab * hidden * size == bytes)?;
        Some(Shape {
            tensor: Tensor::Weight,
            factors: vec![(vocab, Vocab), (hidden, Hidden)],
            element_size,
        })
    })
}

/// The sizes that the tensor may have had, given how the request was rounded and printed.
fn tensor_sizes(Facts { failure, job, ledger, clues, .. }: &Facts) -> Option<RangeInclusive<u64>> {
    use DeviceKind::{Cuda, Hip, Npu, Xpu};
    let printed = ledger.requested?;
    let in_segments = job.has(Trait::RoundsToSegments)
        && matches!(failure.device, Some(Cuda | Hip | Npu | Xpu))
        && !clues.has(Clue::AsyncAllocator);
    // These two stand for every small tensor, and say only that the device was full.
    if in_segments && (printed <= 2 * MIB || printed == 20 * MIB) {
        return None;
    }
    let padding = if in_segments { 2 * MIB - 1 } else { 512 };
    let error = if in_segments && ledger.rounding < MIB { 0 } else { ledger.rounding };
    Some(printed.saturating_sub(padding + error)..=printed.saturating_add(error))
}

fn fit(facts: &Facts, of_model: impl Fn(Key, fn(Model) -> u64) -> Option<u64>) -> Vec<Shape> {
    let Facts { failure, job, clues, .. } = facts;
    let Some(sizes) = tensor_sizes(facts) else { return Vec::new() };
    let count = |dimension| match dimension {
        Batch => job.batch,
        Tokens => job.settings.count(Key::SeqLen),
        ShiftedTokens => job.settings.count(Key::SeqLen).map(|count| count.saturating_sub(1)),
        Heads => of_model(Key::Heads, |model| model.heads),
        Vocab => of_model(Key::Vocab, |model| model.vocab),
        Hidden => of_model(Key::Hidden, |model| model.hidden),
        Ffn => of_model(Key::Ffn, |model| model.ffn),
        Fused => (job.role == Role::Serves).then_some(2),
    };
    // Engines load in 16 bits. Softmax, loss and optimizer work in fp32 whatever the rest does.
    let is_possible = |tensor, size| match (tensor, job.settings.element_size()) {
        (Tensor::Weight, _) if job.role == Role::Serves => {
            size == job.settings.weight_size().unwrap_or(2)
        }
        (_, None) => true,
        (Tensor::FeedForward | Tensor::Hidden, Some(own)) => size == own,
        (_, Some(own)) => size == own || size == 4,
    };
    let fit = |&(tensor, dimensions): &(Tensor, &[Dimension])| {
        let factors: Vec<_> =
            dimensions.iter().map(|&of| Some((count(of)?, of))).collect::<Option<_>>()?;
        let elements = product(factors.iter().map(|&(count, _)| count))?;
        let fits = |size| elements.checked_mul(size).is_some_and(|bytes| sizes.contains(&bytes));
        let element_size =
            [4, 2].into_iter().find(|&size| is_possible(tensor, size) && fits(size))?;
        Some(Shape { tensor, factors, element_size })
    };
    // A traceback that ends outside attention rules its scores out.
    let may_be_scores = failure.frames.len() < 2
        || failure.phase == Some(Phase::Backward)
        || clues.has_any(&[Clue::InAttentionLayer, Clue::InScores]);
    let mut shapes: Vec<Shape> = TENSORS.iter().filter_map(fit).collect();
    shapes.retain(|shape| shape.tensor != Tensor::Scores || may_be_scores);
    shapes.dedup_by_key(|shape| shape.tensor);
    shapes
}
