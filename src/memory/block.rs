//! How each type of model builds its layers, as far as that decides what a pass keeps.
//!
//! Read from the modelling code of Transformers 5.27, and from what PEFT 0.22 and Liger 0.8 support.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Block {
    pub(crate) kind: Kind,
    pub(super) norm: Norm,
    /// In each layer.
    pub(super) norms: u8,
    /// Queries and keys have norms of their own.
    pub(super) norms_heads: bool,
    pub(super) activation: Activation,
    pub(super) is_gated: bool,
    /// One matrix makes queries, keys and values.
    pub(super) fuses_qkv: bool,
    pub(super) drops: Drops,
    /// Plain attention takes its softmax in 32 bits.
    pub(super) widens_softmax: bool,
    /// Scores and logits pass through a tanh, which PyTorch's fused attention cannot do.
    pub(super) caps: bool,
    pub(super) has_fused_attention: bool,
    /// The share of its layers that attend only to a window.
    pub(super) slides: f64,
    /// PEFT knows which of its layers to adapt.
    pub(super) takes_adapters: bool,
    /// Liger has a loss for it.
    pub(super) takes_chunked_loss: bool,
    pub(super) takes_checkpoints: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Decoder,
    Encoder,
    EncoderDecoder,
    VisionTransformer,
    Convolutional,
    /// Only the size of its weights is known.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Norm {
    /// One kernel, which keeps its input.
    Layer,
    /// Written out, so that it keeps its input in 32 bits, and its output before the scale.
    Rms,
    /// The same, with the scale applied in 32 bits too.
    WideRms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activation {
    /// One kernel, which keeps its input.
    Fused,
    /// It keeps only its output.
    Relu,
    /// GELU by its formula, each step of which keeps a tensor.
    WrittenOut,
}

/// Where dropout keeps a mask. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Drops {
    Nowhere,
    Outputs,
    Scores,
    FeedForward,
}

const LLAMA: Block = Block {
    kind: Kind::Decoder,
    norm: Norm::Rms,
    norms: 2,
    norms_heads: false,
    activation: Activation::Fused,
    is_gated: true,
    fuses_qkv: false,
    drops: Drops::Nowhere,
    widens_softmax: true,
    caps: false,
    has_fused_attention: true,
    slides: 0.0,
    takes_adapters: true,
    takes_chunked_loss: true,
    takes_checkpoints: true,
};
/// What a decoder of an unknown type most likely is.
const LLAMA_LIKE: Block = Block { takes_adapters: false, takes_chunked_loss: false, ..LLAMA };
const GEMMA: Block = Block { norm: Norm::WideRms, ..LLAMA };
const NEOX: Block = Block {
    norm: Norm::Layer,
    is_gated: false,
    fuses_qkv: true,
    takes_chunked_loss: false,
    ..LLAMA
};
const GPT2: Block = Block {
    activation: Activation::WrittenOut,
    drops: Drops::Scores,
    widens_softmax: false,
    ..NEOX
};
const BERT: Block =
    Block { kind: Kind::Encoder, activation: Activation::Fused, fuses_qkv: false, ..GPT2 };
const T5: Block = Block {
    kind: Kind::EncoderDecoder,
    norm: Norm::Rms,
    activation: Activation::Relu,
    drops: Drops::FeedForward,
    ..BERT
};
const VIT: Block = Block { kind: Kind::VisionTransformer, drops: Drops::Nowhere, ..BERT };
const OPAQUE: Block = Block {
    kind: Kind::Opaque,
    has_fused_attention: false,
    takes_checkpoints: false,
    ..LLAMA_LIKE
};

/// By Transformers' `model_type`.
#[rustfmt::skip]
const BLOCKS: &[(&[&str], Block)] = &[
    (&["llama", "mistral", "mixtral", "qwen2", "qwen2_vl", "qwen2_5_vl"], LLAMA),
    (&["qwen3", "qwen3_moe", "qwen3_vl"], Block { norms_heads: true, ..LLAMA }),
    (&["phi3"], Block { fuses_qkv: true, takes_adapters: false, ..LLAMA }),
    (&["granite", "smollm3", "deepseek_v2", "deepseek_v3"], Block { takes_adapters: false, ..LLAMA }),
    (&["olmo2"], Block { norm: Norm::WideRms, norms_heads: true, takes_adapters: false, ..LLAMA }),
    (&["qwen2_moe", "glm4_moe", "internlm", "internlm2", "internlm3", "baichuan"], LLAMA_LIKE),
    (&["glm4"], Block { norms: 4, takes_adapters: false, ..LLAMA }),
    (&["chatglm"], Block { fuses_qkv: true, takes_chunked_loss: false, ..LLAMA }),
    (&["gpt_oss"], Block { slides: 0.5, has_fused_attention: false, takes_adapters: false, ..LLAMA }),
    (&["gemma"], GEMMA),
    (&["gemma2"], Block { slides: 0.5, norms: 4, caps: true, has_fused_attention: false, ..GEMMA }),
    (&["gemma3", "gemma3_text"], Block { slides: 5.0 / 6.0, norms: 4, norms_heads: true, ..GEMMA }),
    (&["gpt2"], GPT2),
    (&["gptj", "phi"], Block { norms: 1, activation: Activation::WrittenOut, fuses_qkv: false, ..NEOX }),
    (&["gpt_neo"], Block { activation: Activation::WrittenOut, fuses_qkv: false, has_fused_attention: false, ..NEOX }),
    (&["gpt_neox", "falcon"], NEOX),
    (&["bloom", "mpt"], Block { has_fused_attention: false, ..NEOX }),
    (&["gpt_bigcode"], Block { drops: Drops::Scores, ..NEOX }),
    (&["starcoder2"], Block { fuses_qkv: false, takes_adapters: false, ..NEOX }),
    (&["opt"], Block { activation: Activation::Relu, fuses_qkv: false, drops: Drops::Outputs, ..NEOX }),
    (&["bert", "roberta", "xlm-roberta", "electra"], BERT),
    (&["distilbert"], Block { takes_adapters: false, ..BERT }),
    (&["deberta", "deberta-v2"], Block { has_fused_attention: false, ..BERT }),
    (&["mpnet"], Block { has_fused_attention: false, takes_adapters: false, takes_checkpoints: false, ..BERT }),
    (&["albert"], Block { activation: Activation::WrittenOut, drops: Drops::Nowhere, takes_adapters: false, takes_checkpoints: false, ..BERT }),
    (&["modernbert"], Block { kind: Kind::Encoder, is_gated: true, takes_adapters: false, ..NEOX }),
    (&["t5", "mt5", "umt5"], T5),
    (&["bart", "mbart"], Block { kind: Kind::EncoderDecoder, drops: Drops::Outputs, ..BERT }),
    (&["vit", "deit", "dinov2"], Block { takes_adapters: false, ..VIT }),
    (&["resnet", "convnext", "convnextv2", "efficientnet", "vgg", "conv"], Block { kind: Kind::Convolutional, ..OPAQUE }),
    (&["diffusion", "video", "speech", "whisper", "wav2vec2", "hubert", "clip", "siglip", "swin"], OPAQUE),
];

impl Block {
    pub(super) const UNKNOWN: Self = OPAQUE;

    pub(super) fn known(model_type: &str) -> Option<Self> {
        BLOCKS.iter().find(|(types, _)| types.contains(&model_type)).map(|&(_, block)| block)
    }

    pub(super) fn of(model_type: &str) -> Self {
        Self::known(model_type).unwrap_or(LLAMA_LIKE)
    }

    /// As Flan-T5 and its like are built.
    pub(super) fn gated(self) -> Self {
        Self { is_gated: true, activation: Activation::WrittenOut, ..self }
    }
}
