//! Factors a request against dimensions that the log states or a named model implies.

use std::ops::RangeInclusive;

use super::Model;
use crate::facts::Facts;
use crate::tools::Trait;
use crate::vocab::{Clue, DeviceKind, Key, MIB, Phase, Role, Subject, product};
use Dimension::*;

#[derive(Clone, Debug)]
pub(crate) struct Shapes {
    /// The tensors of the stated model that have the size of the request.
    pub(crate) fitting: Vec<Shape>,
    /// Where none has, a larger model of its family with such a tensor.
    pub(crate) of_larger_model: Option<(Model, Shape)>,
    /// Where no model is stated, the embedding of a listed one that has just that size.
    pub(crate) embedding: Option<Shape>,
    /// Where no model is stated, a matrix of the commonest large language models that has that size.
    pub(crate) common_matrix: Option<Shape>,
    /// Where nothing stated fits, logits that would with another batch or a listed vocabulary.
    pub(crate) possible_logits: Option<Shape>,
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

/// Most jobs that name no model run one of these, above this many parameters.
const COMMON_FAMILIES: [&str; 3] = ["llama", "qwen2", "mistral"];
const COMMON_SIZE: u64 = 6_000_000_000;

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
        let is_unexplained = fitting.is_empty();
        Self {
            common_matrix: model
                .filter(|model| model.hidden > 0)
                .map_or_else(|| common_matrix(facts), |_| None),
            possible_logits: is_unexplained.then(|| possible_logits(facts, model)).flatten(),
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

fn common_matrix(facts: &Facts) -> Option<Shape> {
    let sizes = telling_sizes(facts).filter(|_| facts.job.subject == Subject::Language)?;
    let is_common = |model: &Model| {
        COMMON_FAMILIES.iter().any(|family| model.family.starts_with(family))
            && model.parameters > COMMON_SIZE
            && model.experts == 0
    };
    let matrices =
        Model::all().filter(is_common).flat_map(|Model { hidden, ffn, vocab, .. }| {
            [vec![(hidden, Hidden), (ffn, Ffn)], vec![(vocab, Vocab), (hidden, Hidden)]]
        });
    matrices.into_iter().find_map(|factors| sized(Tensor::Weight, factors, &sizes, |_| true))
}

/// Among so many products, only a request that is printed this closely matches seldom by chance.
fn possible_logits(facts @ Facts { job, .. }: &Facts, model: Option<Model>) -> Option<Shape> {
    let length = job.settings.count(Key::SeqLen)?;
    let stated = job
        .settings
        .count(Key::Vocab)
        .or(model.map(|model| model.vocab))
        .filter(|&vocab| vocab > 0);
    let closeness = if stated.is_some() { 100 } else { 400 };
    let sizes = telling_sizes(facts)
        .filter(|sizes| sizes.end() - sizes.start() < sizes.start() / closeness)?;
    let listed = Model::all()
        .map(|model| model.vocab)
        .filter(|vocab| stated.is_none() && !vocab.is_multiple_of(4096));
    stated.into_iter().chain(listed).find_map(|vocab| {
        (0..8).find_map(|power| {
            let factors = vec![(1 << power, Batch), (length, Tokens), (vocab, Vocab)];
            sized(Tensor::Logits, factors, &sizes, |size| size == 4)
        })
    })
}

/// All sorts of tensors have a round size.
fn telling_sizes(facts: &Facts) -> Option<RangeInclusive<u64>> {
    tensor_sizes(facts)
        .filter(|_| facts.ledger.requested.is_some_and(|bytes| !bytes.is_multiple_of(64 * MIB)))
}

/// The tensor, if it has one of `sizes` in fp32 or in 16 bits.
fn sized(
    tensor: Tensor,
    factors: Vec<(u64, Dimension)>,
    sizes: &RangeInclusive<u64>,
    is_possible: impl Fn(u64) -> bool,
) -> Option<Shape> {
    let elements = product(factors.iter().map(|&(count, _)| count))?;
    let fits = |size| elements.checked_mul(size).is_some_and(|bytes| sizes.contains(&bytes));
    let element_size = [4, 2].into_iter().find(|&size| is_possible(size) && fits(size))?;
    Some(Shape { tensor, factors, element_size })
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
        sized(tensor, factors, &sizes, |size| is_possible(tensor, size))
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
