//! What a device holds at each moment of a training step that can be its peak.

use super::activations::Pass;
use super::setup::{Holding, Offload, Optimizer, Parts, Peak, Setup, Sharding, Training};

/// The elements of DeepSpeed's buckets for gradients, by default, of which it has two.
const BUCKET: f64 = 5e8;

pub(super) struct Moments {
    /// The model is on the device, and nothing else yet.
    pub(super) loaded: Parts,
    /// The forward pass is over, and the loss not begun.
    pub(super) before_loss: Parts,
    pub(super) logits_before_kernel: f64,
    at_loss: Parts,
    /// The backward pass of the last layer, and that of the first.
    top_layer: Parts,
    bottom_layer: Parts,
    embedding: Parts,
    pub(super) update: Parts,
    largest: f64,
}

impl Moments {
    pub(super) fn peak(&self) -> Peak {
        let all = [
            self.at_loss,
            self.before_loss,
            self.top_layer,
            self.bottom_layer,
            self.embedding,
            self.update,
        ];
        let parts = all.into_iter().max_by(|one, other| one.total().total_cmp(&other.total()));
        Peak { parts: parts.unwrap_or(self.update), largest: self.largest }
    }

    /// The peak of the first batch, before there are gradients or state to keep.
    pub(super) fn first_pass(&self) -> f64 {
        let Parts { weights, activations, logits, other, .. } = self.at_loss;
        weights + activations + logits + other
    }
}

/// What the parameters take on one device.
struct State {
    weights: f64,
    gradients: f64,
    optimizer: f64,
    /// What the optimizer needs while it steps.
    scratch: f64,
    buffers: f64,
}

impl Setup {
    pub(super) fn train(&self, training: &Training) -> Moments {
        let (model, bytes) = (&self.model, self.trained_bytes(training));
        let pass = Pass::new(self, training, bytes);
        let state = self.state(training, bytes);
        let ((kept, recomputed), (largest, transient), (one_logits, logits)) =
            (pass.kept(), pass.transient(), pass.logits());

        // Autocast keeps a 16-bit copy of each weight for the backward pass.
        let copy = if pass.product < bytes && self.bits.is_none() { pass.product } else { 0.0 };
        let head = if training.predicts_words { model.embedding() } else { 0.0 };
        let body = (model.parameters as f64 - model.embeddings()).max(0.0) * copy;
        let layer_copy = body / model.layers.max(1) as f64;
        let copies = if training.checkpoints { layer_copy } else { body };
        // It holds those that are trained until the forward pass ends, checkpoints or not.
        let cached = if training.uses_adapters { copies } else { body };

        let trained = |elements: f64| if training.uses_adapters { 0.0 } else { elements * bytes };
        let accumulates = training.accumulation > 1;
        let between = Parts {
            weights: state.weights,
            gradients: if accumulates { state.gradients } else { 0.0 },
            optimizer: state.optimizer,
            other: state.buffers + training.engine,
            ..Parts::default()
        };
        let with = |parts: Parts, other: f64| Parts { other: parts.other + other, ..parts };
        let ending = Parts { gradients: state.gradients, ..between };
        // A tied matrix has a gradient from each end, and their sum, before one is stored.
        let is_tied = model.is_tied && training.predicts_words;
        let embedding = trained(model.embedding())
            * (if is_tied { 2.0 } else { 0.0 } + f64::from(u8::from(accumulates)));
        let one_layer =
            if training.checkpoints { recomputed } else { kept / model.layers.max(1) as f64 };
        Moments {
            loaded: Parts { weights: state.weights, ..Parts::default() },
            before_loss: with(Parts { activations: kept, ..between }, cached + head * copy),
            logits_before_kernel: one_logits * if pass.product < 4.0 { 1.5 } else { 1.0 },
            at_loss: with(
                Parts { activations: kept, logits, ..between },
                copies + head * copy + if training.chunks_loss { trained(head) } else { 0.0 },
            ),
            top_layer: with(
                Parts { activations: kept + recomputed + transient, ..between },
                copies + trained(head),
            ),
            bottom_layer: with(
                Parts {
                    activations: if model.layers > 0 { one_layer + transient } else { 0.0 },
                    ..ending
                },
                if accumulates && is_tied { trained(head) } else { 0.0 },
            ),
            embedding: with(ending, embedding),
            update: Parts { optimizer: state.optimizer + state.scratch, ..ending },
            largest: largest
                .max(one_logits)
                .max(trained(model.embedding()).min(embedding + state.scratch)),
        }
    }

    /// The sequences of a batch, and the positions in each that have logits.
    pub(crate) fn rows(&self, training: &Training) -> (f64, f64) {
        let pass = Pass::new(self, training, self.weight_bytes);
        (pass.sequences, pass.predicted())
    }

    /// Of a weight as the model holds it.
    fn trained_bytes(&self, training: &Training) -> f64 {
        match training.sharding {
            Sharding::Zero(_) | Sharding::Fsdp if training.autocasts => 2.0,
            Sharding::Copies | Sharding::Fsdp
                if training.widens_trained && !training.uses_adapters =>
            {
                4.0
            }
            _ => self.weight_bytes,
        }
    }

    /// The parameters that get gradients.
    pub(crate) fn trained(&self, training: &Training) -> f64 {
        let model = &self.model;
        let (hidden, matrices) =
            (model.hidden as f64, if model.block.is_gated { 3.0 } else { 2.0 });
        let attention = 2.0 * hidden + model.queries() + model.keys();
        let sides = match training.adapts_all {
            true => 2.0 * attention + matrices * (hidden + model.ffn as f64),
            false => attention,
        };
        match training.counted {
            Some(count) => count as f64,
            None if training.uses_adapters => model.layers as f64 * training.rank as f64 * sides,
            None => model.parameters as f64,
        }
    }

    fn state(&self, training: &Training, bytes: f64) -> State {
        let (model, devices, trained) =
            (&self.model, self.devices.max(1) as f64, self.trained(training));
        // FSDP computes with 16-bit copies of shards that Accelerate widens.
        let kept = match training.sharding {
            Sharding::Fsdp if training.autocasts => {
                if training.uses_adapters {
                    self.weight_bytes
                } else {
                    4.0
                }
            }
            _ => bytes,
        };
        let size = if training.uses_adapters { 4.0 } else { kept };
        let copies = if training.has_reference && !training.uses_adapters { 2.0 } else { 1.0 };
        let weights = copies * self.weights_at(kept)
            + if training.uses_adapters { trained * size } else { 0.0 };

        let is_zero = matches!(training.sharding, Sharding::Zero(_));
        let (master, moment) = if is_zero && size < 4.0 { (4.0, 4.0) } else { (0.0, size) };
        let embeddings = if training.uses_adapters { 0.0 } else { model.embedding() };
        let widest = embeddings.max((model.hidden * model.ffn) as f64).min(trained);
        let (moments, scratch) = match training.optimizer {
            Optimizer::Adam => (2.0 * moment * trained, 0.0),
            Optimizer::ForeachAdam => (2.0 * moment * trained, moment * trained),
            // The embedding's moments stay in 32 bits.
            Optimizer::EightBit => (2.0 * (trained - embeddings).max(0.0) + 8.0 * embeddings, 0.0),
            // It works on one matrix at a time in 32 bits, to which 16-bit ones and their gradients are copied.
            Optimizer::Factored => (0.0, widest * 4.0 * if size < 4.0 { 4.0 } else { 2.0 }),
            Optimizer::Paged => (0.0, 0.0),
            Optimizer::OneMoment => (moment * trained, 0.0),
        };
        let (stage, part) = (training.sharding.stage(), |holding| 1.0 / self.split(holding) as f64);
        let stays = |offload| if training.offload >= offload { 0.0 } else { 1.0 };
        let layer =
            (model.parameters as f64 - model.embeddings()).max(0.0) / model.layers.max(1) as f64;
        // The layer in use and the next are gathered, and so are the embeddings.
        let gathered = if stage == 3 && (devices > 1.0 || training.offload == Offload::Weights) {
            (2.0 * layer + model.embeddings()) * bytes
        } else {
            0.0
        };
        let buckets = match training.sharding {
            Sharding::Zero(_) => 2.0 * trained.min(BUCKET) * size,
            Sharding::Copies if devices > 1.0 => trained * size,
            _ => 0.0,
        };
        State {
            weights: weights * part(Holding::Weights) * stays(Offload::Weights),
            gradients: if training.steps_early { widest } else { trained }
                * size
                * part(Holding::Gradients)
                * stays(Offload::Optimizer),
            optimizer: (moments + master * trained)
                * part(Holding::Optimizer)
                * stays(Offload::Optimizer),
            scratch: if is_zero {
                0.0
            } else {
                scratch * part(Holding::Optimizer) * stays(Offload::Optimizer)
            },
            buffers: gathered + buckets,
        }
    }
}
