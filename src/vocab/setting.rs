//! The settings that whyoom understands.

use super::macros::ids;

ids! {
    /// A setting, with its name in reports and on the command line.
    pub(crate) Key {
        /// On one device, in training unless nothing is trained.
        Batch = "batch_size",
        EvalBatch = "eval_batch_size",
        GlobalBatch = "global_batch_size",
        Accumulation = "accumulation_steps",
        SeqLen = "seq_len",
        Resolution = "resolution",
        Model = "model",
        Params = "params",
        ConfigFile = "config_file",
        Hidden = "hidden_size",
        Ffn = "ffn_size",
        Heads = "heads",
        Layers = "layers",
        Vocab = "vocab_size",
        ModelType = "model_type",
        KvHeads = "kv_heads",
        HeadDim = "head_dim",
        Tied = "tied_embeddings",
        Positions = "positions",
        Experts = "experts",
        ActiveExperts = "active_experts",
        ExpertFfn = "expert_ffn_size",
        /// The rank of a compressed cache, and the part of a key that is kept beside it.
        Latent = "kv_rank",
        RopeDim = "rope_dim",
        Patch = "patch_size",
        Fp16 = "fp16",
        Bf16 = "bf16",
        MixedPrecision = "mixed_precision",
        Dtype = "dtype",
        ArrayDtype = "array_dtype",
        Quantized = "quantized",
        Checkpointing = "gradient_checkpointing",
        Attention = "attention",
        Lora = "lora",
        Rank = "lora_rank",
        Window = "sliding_window",
        Bits = "bits",
        Prompt = "prompt_len",
        Optimizer = "optimizer",
        Foreach = "foreach",
        Offload = "offload",
        ZeroStage = "zero_stage",
        Sharded = "fsdp",
        Devices = "gpus",
        Workers = "workers",
        PinMemory = "pin_memory",
        EvalAccumulation = "eval_accumulation_steps",
        ExpandableSegments = "expandable_segments",
        SplitSize = "max_split_size_mb",
        /// An engine's or pool's share of the device.
        Fraction = "memory_fraction",
        /// The share that an engine says it must have more than.
        LeastFraction = "least_memory_fraction",
        Context = "context_len",
        Concurrency = "max_sequences",
        PrefillTokens = "prefill_tokens",
        GpuLayers = "gpu_layers",
        CacheDtype = "kv_cache_dtype",
        CacheBlock = "kv_cache_block",
        Eager = "enforce_eager",
        JobMemory = "job_memory",
        /// This and the rest are what people know, and no log states as a setting.
        Card = "card",
        Tool = "tool",
        Task = "task",
        Moment = "when",
    }
}

impl Key {
    /// What a tool that lacks this setting is told to change in its place.
    pub(crate) fn stand_in(self) -> Option<Self> {
        match self {
            Self::EvalBatch => Some(Self::Batch),
            Self::Fp16 | Self::Bf16 => Some(Self::MixedPrecision),

            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(f64),
    Switch(bool),
    Word(String),
}

/// How the names of ways to quantize begin.
const QUANTIZERS: [&str; 5] = ["awq", "gptq", "fp8", "bitsandbytes", "compressed-tensors"];

/// Whether a value turns its setting on.
pub(crate) fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "false" | "0" | "no" | "off" | "none" | "null" | "32" | "32-true" | "fp32" | "o0" => {
            Some(false)
        }
        "true" | "yes" | "on" | "cpu" | "nvme" | "fp16" | "bf16" | "16-mixed" | "bf16-mixed"
        | "o1" | "o2" | "unsloth" => Some(true),
        "bnb" | "full_shard" => Some(true),
        other if QUANTIZERS.iter().any(|name| other.starts_with(name)) => Some(true),
        other => other.parse::<u32>().ok().map(|_| true),
    }
}

ids! {
    /// When a job fails, as its user can tell.
    pub(crate) Moment {
        Load = "load",
        FirstStep = "first-step",
        /// After many steps.
        Later = "later",
        Evaluation = "evaluation",
        Save = "save",
        /// On a later run in the same process.
        Rerun = "rerun",
    }
}
