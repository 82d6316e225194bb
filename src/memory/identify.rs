//! Which model a job runs: by its configuration, by what the log prints of it, or by its name.

use super::Model;
use super::block::{Block, Kind};
use crate::facts::{Facts, Job};
use crate::tools::{Syntax, Trait};
use crate::vocab::{Key, Kind as Failed, Role, parameters_in_name, share};

/// A count of parameters this near to another is of the same model.
const ALIKE: std::ops::RangeInclusive<f64> = 0.75..=1.33;
/// And with this share of a row's, of that very model with as many classes or fewer.
const SAME: std::ops::RangeInclusive<f64> = 0.9..=1.01;

pub(super) fn model(job: &Job) -> Option<Model> {
    let name = job.settings.word(Key::Model);
    // To Ollama a name with no size stands for whichever is its default.
    let listed = name
        .and_then(Model::named)
        .filter(|listed| !listed.size.is_empty() || !job.has(Trait::RunsApart))
        .or_else(|| by_kind(job));
    // Under adapters, some logs count only those.
    let printed = job.settings.count(Key::Params).filter(|&count| {
        count > 0
            && listed.is_none_or(|listed| !job.uses(Key::Lora) || count > listed.parameters / 2)
    });
    // One process may have only a share of the weights, or packed ones.
    let whole = job.probed.as_ref().and_then(|_| described(job, listed));
    let printed = printed.filter(|&count| {
        whole.is_none_or(|whole| share(count, whole.parameters) >= *ALIKE.start())
    });
    let count =
        printed.or(listed.map(|listed| listed.parameters)).or(name.and_then(parameters_in_name));
    let is_alike =
        |model: &Model| count.is_none_or(|count| ALIKE.contains(&share(model.parameters, count)));
    // A log also prints the dimensions of other parts, such as a vision tower.
    let is_in_file = job
        .settings
        .cite(Key::Hidden)
        .and_then(|cite| cite.file.as_ref())
        .is_some_and(|file| job.configs.iter().any(|config| config.name == *file));
    let stated = described(job, listed).filter(|model| is_in_file || is_alike(model));
    match stated.or(listed.filter(is_alike)) {
        Some(model) if is_in_file && printed.is_none() && !model.sees => Some(model),
        Some(model) if stated.is_some() && printed.is_none() && listed.is_none() => Some(model),
        Some(model) => Some(Model { parameters: count.unwrap_or(model.parameters), ..model }),
        None => count.map(Model::of_size),
    }
}

/// A convolutional network has no dimensions to read, and is known by its family and its size.
fn by_kind(job: &Job) -> Option<Model> {
    let (kind, count) = (&job.probed.as_ref()?.kind, job.settings.count(Key::Params)?);
    let is_it = |model: &Model| {
        model.block.kind == Kind::Convolutional
            && model.family.trim_end_matches(char::is_numeric) == kind
            && SAME.contains(&share(count, model.parameters))
    };
    Model::all().filter(is_it).min_by_key(|model| model.parameters)
}

/// A decoder of the same size, for a language model that is known by its size alone.
pub(super) fn stand_in(
    &Model { family, block, parameters, .. }: &Model,
    Facts { failure, job, .. }: &Facts,
) -> Option<Model> {
    let is_language = job.has(Trait::ReadsText)
        || job.role == Role::Serves
        || job.names_language_model
        || failure.is(Failed::Foreseen);
    (family.is_empty() && block.kind == Kind::Opaque && is_language && !job.has(Trait::Diffuses))
        .then_some(())?;
    let dense = Model::all()
        .filter(|model| model.block == Block::of("llama") && model.experts == 0 && !model.sees);
    let nearest = dense.min_by_key(|model| model.parameters.abs_diff(parameters))?;
    ALIKE
        .contains(&share(nearest.parameters, parameters))
        .then_some(Model { parameters, ..nearest })
}

/// From the dimensions that are stated, with the table's for any that are not.
fn described(job: &Job, listed: Option<Model>) -> Option<Model> {
    let stated = |key| job.settings.count(key).filter(|count| (1..1 << 24).contains(count));
    let (hidden, layers, heads) = (stated(Key::Hidden)?, stated(Key::Layers)?, stated(Key::Heads)?);
    let like = listed.filter(|listed| listed.hidden == hidden).unwrap_or(Model::of_size(0));
    let or = |key, implied: u64| stated(key).or(Some(implied).filter(|&count| count > 0));
    let block = match job.settings.word(Key::ModelType).and_then(Block::known) {
        _ if like.block.kind != Kind::Opaque => like.block,
        Some(block) => block,
        None => stated(Key::KvHeads).map(|_| Block::of(""))?,
    };
    let experts = or(Key::Experts, like.experts).unwrap_or(0);
    (experts > 0 || stated(Key::ExpertFfn).is_none()).then_some(())?;
    let (patch, has_words) = (or(Key::Patch, like.patch), block.kind != Kind::VisionTransformer);
    let file_type = job.settings.get(Key::Dtype).filter(|dtype| dtype.syntax == Some(Syntax::Json));
    let model = Model {
        block,
        file_bytes: file_type.and(job.settings.weight_size()).unwrap_or(like.file_bytes),
        layers,
        hidden,
        heads,
        kv_heads: or(Key::KvHeads, like.kv_heads).unwrap_or(heads),
        head_dim: or(Key::HeadDim, like.head_dim).unwrap_or(hidden / heads),
        ffn: stated(Key::ExpertFfn)
            .or(or(Key::Ffn, like.ffn))
            .or((!block.is_gated).then_some(4 * hidden))?,
        vocab: if has_words { or(Key::Vocab, like.vocab)? } else { 0 },
        // A configuration leaves out what is its type's default.
        is_tied: job.settings.switch(Key::Tied).unwrap_or(if like.hidden > 0 {
            like.is_tied
        } else {
            !block.is_gated || block.norm == super::block::Norm::WideRms
        }),
        context: or(Key::Positions, like.context).unwrap_or(0),
        window: or(Key::Window, like.window).unwrap_or(0),
        experts,
        active_experts: or(Key::ActiveExperts, like.active_experts).unwrap_or(0),
        latent: stated(Key::Latent)
            .map_or(like.latent, |rank| rank + stated(Key::RopeDim).unwrap_or(0)),
        patch: if has_words { 0 } else { patch? },
        ..like
    };
    matches!(
        block.kind,
        Kind::Decoder | Kind::Encoder | Kind::EncoderDecoder | Kind::VisionTransformer
    )
    .then(|| Model { parameters: model.counted() as u64, ..model })
}

impl Model {
    pub(super) fn queries(&self) -> f64 {
        self.heads as f64 * self.head_dim as f64
    }

    pub(super) fn keys(&self) -> f64 {
        self.kv_heads as f64 * self.head_dim as f64
    }

    pub(super) fn embedding(&self) -> f64 {
        self.vocab as f64 * self.hidden as f64
    }

    /// The parameters of the embedding and the output layer, which are never quantized.
    pub(super) fn embeddings(&self) -> f64 {
        self.embedding() * if self.is_tied || self.block.kind == Kind::Encoder { 1.0 } else { 2.0 }
    }

    /// Its parameters by its dimensions, without norms and biases.
    pub(super) fn counted(&self) -> f64 {
        let (hidden, matrices) = (self.hidden as f64, if self.block.is_gated { 3.0 } else { 2.0 });
        let attention = 2.0 * hidden * (self.queries() + self.keys());
        let layer = attention + matrices * hidden * self.ffn as f64 * self.experts.max(1) as f64;
        let both_sides =
            if self.block.kind == Kind::EncoderDecoder { 2.0 * layer + attention } else { layer };
        self.layers as f64 * both_sides + self.embeddings()
    }
}
