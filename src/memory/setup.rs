//! A job as far as its memory goes, with nothing left unknown, and what it then needs.

use super::Model;
use super::block::Kind;
use crate::vocab::ids;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setup {
    pub(crate) model: Model,
    pub(crate) work: Work,
    /// On one device.
    pub(crate) batch: u64,
    /// Tokens, or the side of an image.
    pub(crate) length: u64,
    /// The tokens before those, of which no logits are kept.
    pub(super) prompt: u64,
    /// Of a weight that is not quantized.
    pub(crate) weight_bytes: f64,
    /// Of one that is.
    pub(crate) bits: Option<f64>,
    /// Attention builds its scores.
    pub(crate) is_eager: bool,
    pub(crate) devices: u64,
    /// It computes on the processor, which lacks some kernels.
    pub(super) in_ram: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Work {
    Trains(Training),
    Runs(Running),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Training {
    pub(crate) accumulation: u64,
    pub(super) autocasts: bool,
    pub(crate) checkpoints: bool,
    /// It scores every word of the vocabulary, and is no classifier.
    pub(crate) predicts_words: bool,
    pub(crate) chunks_loss: bool,
    /// Norms and activations are compiled or fused, and keep only their inputs.
    pub(super) fuses_kernels: bool,
    pub(super) uses_adapters: bool,
    /// Their rank, and whether every linear layer has one, or only queries and values.
    pub(super) rank: u64,
    pub(super) adapts_all: bool,
    /// The parameters that get gradients, if they were counted.
    pub(super) counted: Option<u64>,
    /// Weights that are trained are kept in 32 bits, however they were loaded.
    pub(super) widens_trained: bool,
    pub(crate) optimizer: Optimizer,
    pub(crate) sharding: Sharding,
    pub(super) offload: Offload,
    /// A frozen copy of the model runs beside it, unless adapters can be switched off for that.
    pub(super) has_reference: bool,
    /// Each weight is updated as its gradient arrives.
    pub(super) steps_early: bool,
    /// Each sample is a chosen and a rejected sequence.
    pub(super) pairs: bool,
    /// The bytes that an engine keeps on the same device.
    pub(super) engine: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Optimizer {
    Adam,
    /// PyTorch's default, which works on a temporary copy of one moment.
    ForeachAdam,
    EightBit,
    Factored,
    /// Its state gives way to tensors, and moves to RAM.
    Paged,
    /// SGD with momentum, Lion and their like.
    OneMoment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharding {
    /// Each device has all of the model.
    Copies,
    /// DeepSpeed's stage, with 32-bit master weights.
    Zero(u64),
    Fsdp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Offload {
    Nothing,
    Optimizer,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Running {
    pub(crate) engine: Engine,
    /// Of an element of the KV cache.
    pub(super) cache_bytes: f64,
    /// What the log's own figures are, as multiples of those that follow from the model.
    pub(super) weights_scale: f64,
    pub(super) cache_scale: f64,
    /// All that is neither weights nor cache, where the log tells.
    pub(super) overhead: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Engine {
    /// The model's own code, with a cache that grows.
    Plain,
    /// It takes this share of the device, and makes a cache of what the model leaves.
    Pooled(f64),
    /// It has this many layers on the device.
    Layered(u64),
}

/// What a device holds at the job's peak, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Parts {
    pub(crate) weights: f64,
    pub(crate) gradients: f64,
    pub(crate) optimizer: f64,
    pub(crate) activations: f64,
    pub(crate) logits: f64,
    pub(crate) kv_cache: f64,
    /// Copies of weights, buffers for communication, and the like.
    pub(crate) other: f64,
}

ids! {
    /// One of [`Parts`].
    pub(crate) Holding {
        Weights = "weights",
        Gradients = "gradients",
        Optimizer = "optimizer",
        Activations = "activations",
        Logits = "logits",
        Cache = "kv_cache",
        Other = "other",
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Peak {
    pub(crate) parts: Parts,
    /// The largest tensor that comes and goes.
    pub(super) largest: f64,
}

/// An allocator leaves gaps of about this share, and cannot put its largest tensor into them.
const GAPS: f64 = 0.03;
/// The C library's heap leaves more, since it can give back only what lies at its end: a share of all,
/// and a further one of what each pass allocates anew.
const GAPS_IN_RAM: [f64; 2] = [0.2, 0.3];

impl Parts {
    pub(crate) fn each(&self) -> [(Holding, f64); 7] {
        [
            (Holding::Weights, self.weights),
            (Holding::Gradients, self.gradients),
            (Holding::Optimizer, self.optimizer),
            (Holding::Activations, self.activations),
            (Holding::Logits, self.logits),
            (Holding::Cache, self.kv_cache),
            (Holding::Other, self.other),
        ]
    }

    pub(crate) fn total(&self) -> f64 {
        self.each().iter().map(|(_, bytes)| bytes).sum()
    }
}

impl Sharding {
    /// The ZeRO stage that it amounts to.
    pub(super) fn stage(self) -> u64 {
        match self {
            Self::Copies => 0,
            Self::Zero(stage) => stage,
            Self::Fsdp => 3,
        }
    }
}

impl Setup {
    pub(crate) fn peak(&self) -> Peak {
        match &self.work {
            Work::Trains(training) => self.train(training).peak(),
            Work::Runs(running) => self.run(running),
        }
    }

    pub(crate) fn needed(&self) -> f64 {
        self.peak().parts.total()
    }

    /// With a margin. `room` is what tensors can have, and `capacity` the whole device.
    pub(super) fn fits(&self, room: f64, capacity: f64) -> bool {
        let Peak { parts, largest } = self.peak();
        match self.work {
            Work::Runs(Running { engine: Engine::Pooled(share), overhead, .. }) => {
                parts.total() * if overhead.is_some() { 1.0 } else { 1.0 + GAPS }
                    <= (share * capacity).min(room)
            }
            _ if self.in_ram => {
                let [of_all, of_pass] = GAPS_IN_RAM;
                parts.total() * (1.0 + of_all)
                    + (parts.activations + parts.logits) * of_pass
                    + largest
                    <= room
            }
            _ => parts.total() * (1.0 + GAPS) + largest <= room,
        }
    }

    /// How many devices share it.
    pub(crate) fn split(&self, holding: Holding) -> u64 {
        let stage = self.training().map_or(3, |training| training.sharding.stage());
        match (holding, stage) {
            (Holding::Optimizer, 1..) | (Holding::Gradients, 2..) | (Holding::Weights, 3..) => {
                self.devices.max(1)
            }
            _ => 1,
        }
    }

    pub(crate) fn training(&self) -> Option<&Training> {
        if let Work::Trains(training) = &self.work { Some(training) } else { None }
    }

    /// Whether adapters can be asked for without naming the layers that get them.
    pub(crate) fn takes_adapters(&self) -> bool {
        self.model.block.takes_adapters
            || self.training().is_some_and(|own| own.adapts_all || own.uses_adapters)
    }

    /// An engine takes requests as they come.
    pub(crate) fn has_batch(&self) -> bool {
        self.model.block.kind != Kind::Opaque
            && !matches!(self.work, Work::Runs(running) if running.engine != Engine::Plain)
    }

    pub(crate) fn reads_images(&self) -> bool {
        matches!(self.model.block.kind, Kind::VisionTransformer | Kind::Convolutional)
    }

    /// The positions of one sample.
    pub(crate) fn tokens(&self) -> f64 {
        match self.model.patch {
            0 => (self.prompt + self.length) as f64,
            patch => ((self.length / patch) as f64).powi(2) + 1.0,
        }
    }

    /// The bytes of the whole model's weights, at `bytes` for each that is not quantized.
    pub(super) fn weights_at(&self, bytes: f64) -> f64 {
        let parameters = self.model.parameters as f64;
        let wide = self.model.embeddings().min(parameters);
        self.bits.map_or(parameters * bytes, |bits| (parameters - wide) * bits / 8.0 + wide * bytes)
    }
}
