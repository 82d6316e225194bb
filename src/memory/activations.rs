//! What a forward pass keeps for the backward pass, operator by operator.

use super::block::{Activation, Drops, Kind, Norm};
use super::setup::{Setup, Training};

/// The length of an encoder-decoder's targets, which logs seldom show.
const TARGET_TOKENS: f64 = 128.0;

const WIDE: f64 = 4.0;

/// The sizes of a training pass. Unless it says otherwise, a method gives the bytes for one token.
pub(super) struct Pass<'a> {
    setup: &'a Setup,
    training: &'a Training,
    /// Of an element of the stream between layers, which has the weights' type.
    stream: f64,
    /// Of an element of a product.
    pub(super) product: f64,
    /// Of an element of a dropout's mask. Only a device's kernel keeps it in a byte.
    mask: f64,
    /// 1 if the model's own weights get gradients, which takes each layer's input, and else 0.
    full: f64,
    pub(super) sequences: f64,
}

impl<'a> Pass<'a> {
    pub(super) fn new(setup: &'a Setup, training: &'a Training, stream: f64) -> Self {
        Self {
            setup,
            training,
            stream,
            product: if training.autocasts { 2.0 } else { stream },
            mask: if setup.in_ram { stream } else { 1.0 },
            full: if training.uses_adapters { 0.0 } else { 1.0 },
            sequences: setup.batch as f64 * if training.pairs { 2.0 } else { 1.0 },
        }
    }

    /// For the whole batch: what is kept until the loss, and what recomputing one layer adds.
    pub(super) fn kept(&self) -> (f64, f64) {
        let (model, tokens) = (&self.setup.model, self.setup.tokens());
        let (layers, hidden) = (model.layers as f64, model.hidden as f64);
        let (layer, positions) = match model.block.kind {
            Kind::Opaque => return (0.0, 0.0),
            Kind::Convolutional => {
                // Each convolution's output is kept by its norm, and that one's by the activation.
                let scale = (self.setup.length as f64 / model.image as f64).powi(2);
                return (self.sequences * scale * 2.0 * model.outputs as f64 * self.product, 0.0);
            }
            Kind::EncoderDecoder => {
                let target = self.predicted();
                let cross = tokens * (2.0 * model.queries() * self.product + self.encoder_copies())
                    + target
                        * (self.norm(hidden)
                            + self.input(hidden, 1.0, 1.0)
                            + 2.0 * model.queries() * self.product
                            + self.scores(tokens));
                (tokens * self.layer(tokens) + target * self.layer(target) + cross, tokens + target)
            }
            _ => (tokens * self.layer(tokens), tokens),
        };
        let last = positions * (self.norm(hidden) + self.full * hidden * self.product);
        match self.training.checkpoints {
            true => (
                self.sequences * (layers * positions * hidden * self.stream + last),
                self.sequences * layer,
            ),
            false => (self.sequences * (layers * layer + last), 0.0),
        }
    }

    /// The largest tensor of a layer for the whole batch, and what its backward pass holds besides.
    pub(super) fn transient(&self) -> (f64, f64) {
        let (model, tokens) = (&self.setup.model, self.setup.tokens());
        let feed_forward = self.sequences * tokens * self.width() * self.product;
        let scores = self.sequences * model.heads as f64 * tokens * tokens * self.softmax();
        match self.setup.is_eager && scores > feed_forward {
            // The scores' gradient before the softmax and after it, once the feed-forward's tensors are gone.
            true => (
                scores,
                (2.0 * scores
                    - self.sequences * tokens * (self.feed_forward() + self.scores(tokens))
                    + scores)
                    .max(0.0),
            ),
            false => (feed_forward, 2.0 * feed_forward),
        }
    }

    /// For the whole batch: one copy of the logits in 32 bits, and all copies at their peak.
    pub(super) fn logits(&self) -> (f64, f64) {
        let model = &self.setup.model;
        let rows =
            if self.training.predicts_words { self.sequences * self.predicted() } else { 0.0 };
        // A chunk is about as large as the hidden states.
        let elements =
            rows * if self.training.chunks_loss { 2 * model.hidden } else { model.vocab } as f64;
        let size = if model.block.kind == Kind::Decoder || self.training.autocasts {
            WIDE
        } else {
            self.product
        };
        // The log-probabilities, their gradient, and the logits' own.
        (
            elements * size,
            elements * (3.0 * size + if model.block.caps { self.product } else { 0.0 }),
        )
    }

    pub(super) fn predicted(&self) -> f64 {
        let is_apart = self.setup.model.block.kind == Kind::EncoderDecoder;
        if is_apart {
            self.setup.tokens().min(TARGET_TOKENS)
        } else {
            self.setup.tokens() - self.setup.prompt as f64
        }
    }

    /// `seen` is how many positions it attends to.
    fn layer(&self, seen: f64) -> f64 {
        let (model, block) = (&self.setup.model, self.setup.model.block);
        let (hidden, queries, keys) = (model.hidden as f64, model.queries(), model.keys());
        let heads = if block.norms_heads { self.norm(queries + keys) } else { 0.0 };
        let (projections, adapted) = if block.fuses_qkv {
            (1.0, 1.0)
        } else {
            (3.0, if self.training.adapts_all { 3.0 } else { 2.0 })
        };
        // Plain attention repeats each key and value for its group, and its output is a copy.
        let attention = match self.setup.is_eager {
            true => 3.0 * queries * self.product + self.own_input(queries) + self.scores(seen),
            false => 2.0 * (queries + keys) * self.product + self.adapter_input(queries),
        };
        let masks = if block.drops >= Drops::Outputs { 2.0 * hidden * self.mask } else { 0.0 };
        f64::from(block.norms) * self.norm(hidden)
            + heads
            + self.input(hidden, projections, adapted)
            + attention
            + self.feed_forward()
            + masks
    }

    fn feed_forward(&self) -> f64 {
        let (model, block, product) = (&self.setup.model, self.setup.model.block, self.product);
        let (hidden, width) = (model.hidden as f64, self.width());
        let projections = if block.is_gated { 2.0 } else { 1.0 };
        let activation = match block.activation {
            Activation::WrittenOut if !self.training.fuses_kernels => {
                product + 3.0 * if self.training.autocasts { WIDE } else { product }
            }
            _ => product,
        };
        let gate = match block.is_gated {
            true if self.training.fuses_kernels => product,
            true => 2.0 * product,
            false => 0.0,
        };
        let drops = block.drops >= Drops::FeedForward;
        let output = if block.activation == Activation::Relu && !drops {
            0.0
        } else {
            self.own_input(width)
        };
        // Each expert has its own copy of a token, and its own output to weigh.
        let routed = 2.0 * model.active_experts as f64 * hidden * product;
        self.input(hidden, projections, if self.training.adapts_all { projections } else { 0.0 })
            + width * (activation + gate + if drops { self.mask } else { 0.0 })
            + output
            + routed
    }

    fn width(&self) -> f64 {
        (self.setup.model.ffn * self.setup.model.active_experts.max(1)) as f64
    }

    fn norm(&self, width: f64) -> f64 {
        width
            * match self.setup.model.block.norm {
                _ if self.training.fuses_kernels => self.stream,
                Norm::Layer if self.training.autocasts => WIDE,
                Norm::Layer => self.stream,
                Norm::Rms => WIDE + self.full * self.stream,
                Norm::WideRms => WIDE + self.full * WIDE,
            }
    }

    /// A norm's output, which feeds several linear layers, of which some may have adapters.
    fn input(&self, width: f64, layers: f64, adapted: f64) -> f64 {
        // Each that has to cast it keeps a copy of its own.
        let (takers, size) = if self.training.uses_adapters {
            (adapted, self.adapter_size())
        } else {
            (layers, self.product)
        };
        let is_cast = size != self.stream
            || self.training.autocasts
                && (self.training.uses_adapters || self.setup.model.block.norm == Norm::Layer);
        width * size * if is_cast { takers } else { takers.min(1.0) }
    }

    /// The input of a layer that shares it with none.
    fn own_input(&self, width: f64) -> f64 {
        self.full * width * self.product + self.adapter_input(width)
    }

    fn adapter_input(&self, width: f64) -> f64 {
        if self.training.uses_adapters && self.training.adapts_all {
            width * self.adapter_size()
        } else {
            0.0
        }
    }

    /// Adapters are kept in 32 bits.
    fn adapter_size(&self) -> f64 {
        if self.training.autocasts || self.training.fuses_kernels { self.product } else { WIDE }
    }

    /// The encoder's output, cast anew for each decoder layer's keys and values.
    fn encoder_copies(&self) -> f64 {
        if self.product < self.stream {
            2.0 * self.setup.model.hidden as f64 * self.product
        } else {
            0.0
        }
    }

    fn softmax(&self) -> f64 {
        if self.setup.model.block.widens_softmax || self.training.autocasts {
            WIDE
        } else {
            self.product
        }
    }

    fn scores(&self, seen: f64) -> f64 {
        let (block, softmax) = (self.setup.model.block, self.softmax());
        let weights = match block.drops >= Drops::Scores {
            true => self.mask + self.product,
            false if softmax != self.product => self.product,
            false => 0.0,
        };
        let each = softmax + weights + if block.caps { self.product } else { 0.0 };
        if self.setup.is_eager { self.setup.model.heads as f64 * seen * each } else { 0.0 }
    }
}
