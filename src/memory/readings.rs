//! The setups that a job may have, where its logs leave something unsaid.

use super::block::{Drops, Kind};
use super::guess::USUAL_SHARE;
use super::setup::{Engine, Offload, Optimizer, Running, Setup, Sharding, Training, Work};
use super::{Model, bits};
use crate::facts::{Facts, Job, Way};
use crate::tools::{Change, Syntax, Trait};
use crate::vocab::{Clue, Key, Kind as Failed, Role, element_size};

/// What is taken for a length that nothing shows, and for adapters.
const USUAL_LENGTH: u64 = 1024;
const USUAL_CONTEXT: u64 = 4096;
const USUAL_RANK: u64 = 16;

/// No model has such a batch or length, and the searches stay short below it.
pub(super) const MAX_COUNT: u64 = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) setup: Setup,
    /// How many unusual things it takes for granted.
    pub(super) doubts: u8,
}

struct Readings(Vec<Reading>);

impl Readings {
    /// Adds a variant of each, which is as likely as the original if it brings no doubt.
    fn or(&mut self, doubts: u8, vary: impl Fn(&mut Setup)) {
        for nth in 0..self.0.len() {
            let mut other = self.0[nth];
            vary(&mut other.setup);
            other.doubts += doubts;
            self.0.extend((other.setup != self.0[nth].setup).then_some(other));
        }
    }

    fn or_training(&mut self, doubts: u8, vary: impl Fn(&mut Training)) {
        self.or(doubts, |setup| {
            if let Work::Trains(training) = &mut setup.work {
                vary(training);
            }
        });
    }
}

/// The likeliest is first.
pub(super) fn all(facts: &Facts, model: Model, capacity: f64) -> Vec<Reading> {
    let Facts { job, ledger, clues, .. } = facts;
    let (settings, block) = (&job.settings, model.block);
    let work = match job.role {
        Role::Trains => Work::Trains(training(facts, &model, capacity)),
        _ => Work::Runs(running(job, &model)),
    };
    let attention = settings.word(Key::Attention).map(str::to_ascii_lowercase);
    let [weight_bytes, other_bytes] = weight_bytes(job, &model);
    let in_ram = facts.failure.on_host();
    let mut setup = Setup {
        model,
        work,
        batch: batch(job).unwrap_or(1),
        length: length(facts, &model).unwrap_or(match (work, model.image, model.context) {
            (_, side @ 1.., _) => side,
            (Work::Runs(_), _, most @ 1..) if job.has(Trait::HoldsFullContext) => most,
            _ if job.role == Role::Serves => USUAL_CONTEXT,
            (.., 0) => USUAL_LENGTH,
            (.., most) => most.min(USUAL_LENGTH),
        }),
        prompt: job
            .settings
            .count(Key::Prompt)
            .filter(|_| job.has(Trait::AddsPrompt))
            .unwrap_or(0)
            .min(MAX_COUNT),
        weight_bytes,
        bits: bits::of(job).or((model.file_bits > 0).then_some(if model.file_bits > 4 {
            bits::EIGHT
        } else {
            bits::FOUR
        })),
        is_eager: match attention.as_deref() {
            Some(name) if name.contains("flash") || name == "fa2" => false,
            Some("eager") => true,
            // The processor's fused attention has no dropout.
            _ if in_ram && job.role == Role::Trains && block.drops >= Drops::Scores => true,
            _ => {
                clues.has(Clue::InScores) || !block.has_fused_attention && job.role != Role::Serves
            }
        },
        devices: if job.role == Role::Trains || job.role == Role::Serves { job.devices } else { 1 },
        in_ram,
    };
    take_probed(job, &mut setup);

    let mut readings = Readings(vec![Reading { setup, doubts: 0 }]);
    // Nothing can tell a job that has not run from its variants, so the likeliest stands, and is stated.
    if facts.failure.is(Failed::Foreseen) {
        return readings.0;
    }

    let is_unsaid = |key| settings.get(key).is_none() && !job.uses(key);
    let is_type_known =
        job.has(Trait::KeepsFileType) || job.has(Trait::LoadsIn32Bits) || job.role == Role::Serves;
    readings.or(u8::from(is_type_known), |setup| setup.weight_bytes = other_bytes);
    if attention.is_none() && !clues.has(Clue::InFusedAttention) && block.kind != Kind::Opaque {
        readings.or(1, |setup| setup.is_eager = true);
    }
    if block.kind == Kind::Encoder && job.probed.is_none() {
        readings.or_training(0, |training| training.predicts_words = true);
    }
    if settings.get(Key::Optimizer).is_none() && !job.has(Trait::FusesOptimizer) {
        readings.or_training(0, |training| training.optimizer = Optimizer::Adam);
    }
    if is_unsaid(Key::Lora) && block.kind == Kind::Decoder {
        readings.or_training(u8::from(job.shows_its_options()), |training| {
            training.uses_adapters = true
        });
    }
    if is_unsaid(Key::Checkpointing) && block.takes_checkpoints {
        readings.or_training(1, |training| training.checkpoints = true);
    }
    if [Key::Fp16, Key::Bf16, Key::MixedPrecision].into_iter().all(is_unsaid) {
        readings.or_training(1, |training| training.autocasts = true);
    }
    readings.or_training(1, |training| {
        if training.offload == Offload::Optimizer {
            training.offload = Offload::Weights;
        }
    });
    // A length is a cap, and the logits that failed tell how long the batch was.
    let rows = ledger
        .requested
        .filter(|_| clues.has(Clue::InLogits) && model.vocab > 0)
        .map(|bytes| bytes / 4 / model.vocab);
    if let Some(tokens @ 1..) = rows.filter(|_| batch(job).is_some()).map(|rows| rows / setup.batch)
    {
        readings.or(u8::from(length(facts, &model).is_some()), |setup| {
            setup.length = tokens.min(MAX_COUNT)
        });
    }
    readings.0
}

/// What the probe counted stands in place of what is usual.
fn take_probed(job: &Job, setup: &mut Setup) {
    let (Some(probed), Work::Trains(mut own)) = (&job.probed, setup.work) else { return };
    if let Some(widest) = probed.widest {
        own.predicts_words = (1..=widest).contains(&setup.model.vocab);
    }
    own.chunks_loss |= probed.fuses_loss;
    if let Some(count) = probed.trainable.filter(|_| !job.is_divided()) {
        let distance =
            |adapts_all| (setup.trained(&Training { adapts_all, ..own }) - count as f64).abs();
        own.adapts_all =
            if own.uses_adapters { distance(true) < distance(false) } else { own.adapts_all };
        own.counted = Some(count);
    }
    // Its step goes through the weights one by one there.
    if setup.in_ram && own.optimizer == Optimizer::ForeachAdam {
        own.optimizer = Optimizer::Adam;
    }
    setup.work = Work::Trains(own);
}

fn batch(job: &Job) -> Option<u64> {
    let count =
        if job.is_role_assumed { job.settings.count(Key::Batch) } else { job.count(Key::Batch) };
    count.filter(|count| job.role != Role::Serves && (1..MAX_COUNT).contains(count))
}

pub(super) fn length_key(job: &Job, model: &Model) -> Key {
    match model.block.kind {
        Kind::VisionTransformer | Kind::Convolutional => Key::Resolution,
        _ if job.role == Role::Serves => Key::Context,
        _ => Key::SeqLen,
    }
}

pub(super) fn stated_length(job: &Job, model: &Model) -> Option<u64> {
    job.settings.count(length_key(job, model))
}

pub(super) fn length(Facts { failure, job, ledger, .. }: &Facts, model: &Model) -> Option<u64> {
    let refused = ledger.wanted.filter(|_| failure.is(Failed::ContextTooLong));

    let length = match refused.or(job.count(length_key(job, model)))? {
        0 if job.has(Trait::PlacesLayers) => model.context,
        length => length.saturating_mul(job.slots()),
    };
    Some(length).filter(|length| (1..MAX_COUNT).contains(length))
}

/// A `config.json` tells the file's type, and not the one that it is loaded in.
pub(super) fn stated_bytes(job: &Job) -> Option<u64> {
    job.settings.weight_size().filter(|_| {
        job.settings.get(Key::Dtype).is_some_and(|dtype| dtype.syntax != Some(Syntax::Json))
    })
}

/// The likelier size of a weight, and the other that it may have.
fn weight_bytes(job: &Job, model: &Model) -> [f64; 2] {
    let in_file = job.settings.weight_size().or(Some(model.file_bytes).filter(|&bytes| bytes > 0));
    let likelier = match stated_bytes(job) {
        Some(bytes) => return [bytes as f64; 2],
        None if job.role == Role::Serves || job.has(Trait::LoadsIn16Bits) => return [2.0; 2],
        None if job.has(Trait::LoadsIn32Bits) => 4,
        // Few load a large model in 32 bits.
        None => in_file.unwrap_or(if model.parameters < 1_000_000_000 { 4 } else { 2 }),
    };
    // No release loads a 32-bit file in fewer unless it is told to.
    let is_sure = likelier == 4 && in_file == Some(4) && job.command.is_some();
    if likelier == 4 { [4.0, if is_sure { 4.0 } else { 2.0 }] } else { [2.0, 4.0] }
}

fn training(Facts { job, clues, .. }: &Facts, model: &Model, capacity: f64) -> Training {
    let settings = &job.settings;
    let chunks_loss =
        job.has(Trait::ChunksLoss) || matches!(job.way_to(&[Change::ChunkLoss]), Way::Spent(_));
    let name = settings.word(Key::Optimizer).unwrap_or_default().to_ascii_lowercase();
    let sharding = match settings.count(Key::ZeroStage) {
        Some(stage @ 1..=3) => Sharding::Zero(stage),
        _ if job.has(Trait::ShardsState) => Sharding::Zero(3),
        _ if job.is_sharded => Sharding::Fsdp,
        _ => Sharding::Copies,
    };
    Training {
        accumulation: job.count(Key::Accumulation).unwrap_or(1).clamp(1, MAX_COUNT),
        autocasts: [Key::Fp16, Key::Bf16, Key::MixedPrecision].into_iter().any(|key| job.uses(key)),
        checkpoints: job.uses(Key::Checkpointing)
            || job.has(Trait::Checkpoints)
            || clues.has(Clue::UnderCheckpointing),
        predicts_words: matches!(model.block.kind, Kind::Decoder | Kind::EncoderDecoder),
        chunks_loss,
        fuses_kernels: job.has(Trait::FusesKernels),
        uses_adapters: job.uses(Key::Lora) || settings.is_quantized(),
        rank: settings
            .count(Key::Rank)
            .filter(|rank| (1..MAX_COUNT).contains(rank))
            .unwrap_or(USUAL_RANK),
        adapts_all: job.has(Trait::AdaptsAllLayers) || model.block.kind == Kind::VisionTransformer,
        counted: None,
        widens_trained: job.has(Trait::WidensTrainedWeights),
        optimizer: match name.as_str() {
            name if name.contains("paged") || job.has(Trait::PagesOptimizer) => Optimizer::Paged,
            name if name.contains("8bit") => Optimizer::EightBit,
            name if name.contains("adafactor") => Optimizer::Factored,
            name if ["sgd", "lion", "momentum", "rmsprop"]
                .iter()
                .any(|mark| name.contains(mark)) =>
            {
                Optimizer::OneMoment
            }
            name if name.contains("fused") || name.is_empty() && job.has(Trait::FusesOptimizer) => {
                Optimizer::Adam
            }
            _ => Optimizer::ForeachAdam,
        },
        sharding,
        offload: match sharding {
            _ if !job.uses(Key::Offload) => Offload::Nothing,
            // It has one switch for all that it shards.
            Sharding::Fsdp => Offload::Weights,
            _ => Offload::Optimizer,
        },
        has_reference: job.has(Trait::HoldsReference),
        steps_early: job.has(Trait::StepsInBackward),
        pairs: job.has(Trait::PairsSamples),
        engine: job
            .number(Key::Fraction)
            .filter(|_| job.has(Trait::RunsEngine))
            .map_or(0.0, |share| share.min(1.0) * capacity),
    }
}

fn running(job: &Job, model: &Model) -> Running {
    let cache = job.settings.word(Key::CacheDtype).unwrap_or_default().to_ascii_lowercase();
    Running {
        engine: match job.role {
            _ if job.has(Trait::PlacesLayers) => Engine::Layered(
                job.settings.count(Key::GpuLayers).unwrap_or(model.layers).min(model.layers),
            ),
            Role::Serves => Engine::Pooled(
                job.number(Key::Fraction)
                    .filter(|share| (0.0..=1.0).contains(share))
                    .unwrap_or(USUAL_SHARE),
            ),
            _ => Engine::Plain,
        },
        cache_bytes: match cache.as_str() {
            name if name.starts_with("q4") => bits::FOUR / 8.0,
            name if name.starts_with("fp8") || name.starts_with("q8") => 1.0,
            name => element_size(name).unwrap_or(2) as f64,
        },
        weights_scale: 1.0,
        cache_scale: 1.0,
        overhead: None,
    }
}
