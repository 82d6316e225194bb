//! What a device holds while a model generates or is served.

use super::block::Kind;
use super::setup::{Engine, Parts, Peak, Running, Setup, Work};
use crate::vocab::MIB;

/// The tokens of an engine's trial run, and the requests that it samples for at once. vLLM 0.11
/// takes 2048 to 16384 and 256 to 1024, by the card and the way it is started.
const TRIAL_TOKENS: f64 = 8192.0;
const TRIAL_REQUESTS: f64 = 256.0;
/// What an engine holds outside PyTorch's allocator, and counts against its share.
const OUTSIDE: f64 = 256.0 * MIB as f64;
/// llama.cpp's `--ubatch-size`.
const MICRO_BATCH: f64 = 512.0;

impl Setup {
    /// The bytes that one token takes in the cache, on one device.
    pub(crate) fn cache_per_token(&self, running: &Running) -> f64 {
        let model = &self.model;
        let elements = match (model.block.kind, running.engine) {
            (Kind::Encoder | Kind::VisionTransformer | Kind::Convolutional | Kind::Opaque, _) => {
                0.0
            }
            // Every device keeps all of a compressed cache.
            (_, Engine::Pooled(_)) if model.latent > 0 => model.latent as f64,
            (_, Engine::Pooled(_)) => {
                2.0 * model.keys() / self.devices.clamp(1, model.kv_heads.max(1)) as f64
            }
            _ if model.latent > 0 => model.latent as f64 / self.devices.max(1) as f64,
            _ => 2.0 * model.keys() / self.devices.max(1) as f64,
        };
        model.layers as f64
            * self.cached_share(running)
            * elements
            * running.cache_bytes
            * running.cache_scale
            * self.placed(running)
    }

    /// A sliding layer keeps its window, and the tokens that are being read.
    fn cached_share(&self, running: &Running) -> f64 {
        let read = if let Engine::Pooled(_) = running.engine { TRIAL_TOKENS } else { MICRO_BATCH };
        let slides = if self.model.window > 0 { self.model.block.slides } else { 0.0 };
        1.0 - slides + slides * ((self.model.window as f64 + read) / self.tokens()).min(1.0)
    }

    /// For an engine that places each layer.
    pub(crate) fn layers_on_device(&self) -> Option<u64> {
        if let Work::Runs(Running { engine: Engine::Layered(layers), .. }) = self.work {
            Some(layers)
        } else {
            None
        }
    }

    /// The share of the layers that is on the devices.
    fn placed(&self, running: &Running) -> f64 {
        match running.engine {
            Engine::Layered(layers) => (layers as f64 / self.model.layers.max(1) as f64).min(1.0),
            _ => 1.0,
        }
    }

    pub(super) fn run(&self, running: &Running) -> Peak {
        let (model, devices, bytes) = (&self.model, self.devices.max(1) as f64, self.weight_bytes);
        let (hidden, vocab, tokens) =
            (model.hidden as f64, model.vocab as f64, self.batch as f64 * self.tokens());
        let width = (model.ffn * model.active_experts.max(1)) as f64;
        // Without gradients only one layer's tensors are alive.
        let layer = |tokens: f64| tokens * (3.0 * width + 4.0 * hidden) * bytes;
        let scores = |rows: f64| {
            if self.is_eager { rows * model.heads as f64 * self.tokens() * 4.0 } else { 0.0 }
        };
        let (weights, activations, logits, largest) = match running.engine {
            Engine::Plain => {
                let largest = (tokens * width * bytes).max(scores(tokens));
                (self.weights_at(bytes), layer(tokens) + 2.0 * scores(tokens), 0.0, largest)
            }
            // The sampler has several copies of its logits.
            Engine::Pooled(_) => (
                self.weights_at(bytes),
                layer(TRIAL_TOKENS) / devices,
                4.0 * TRIAL_REQUESTS * vocab * 4.0,
                0.0,
            ),
            // The file's bits are over all of it, and its embedding stays in RAM.
            Engine::Layered(_) => {
                let in_ram = if model.is_tied { 0.0 } else { model.embedding() };
                let weights =
                    (model.parameters as f64 - in_ram).max(0.0) * self.bits.unwrap_or(16.0) / 8.0;
                (
                    weights * self.placed(running),
                    MICRO_BATCH * (hidden + self.tokens()) * 4.0 + scores(MICRO_BATCH),
                    MICRO_BATCH * vocab * 4.0,
                    0.0,
                )
            }
        };
        let fixed = Parts {
            weights: weights * running.weights_scale / devices,
            kv_cache: tokens * self.cache_per_token(running),
            ..Parts::default()
        };
        let parts = match (running.overhead, running.engine) {
            (Some(other), _) => Parts { other, ..fixed },
            (None, Engine::Pooled(_)) => Parts { activations, logits, other: OUTSIDE, ..fixed },
            (None, _) => Parts { activations, logits, ..fixed },
        };
        Peak { parts, largest }
    }
}
