//! The names under which libraries state each setting.

use crate::vocab::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Switch,
    Word,
}

pub(super) struct Name {
    /// Matches with dashes, spaces or nothing for its underscores. With a leading dash, only a
    /// flag.
    pub(super) stem: &'static str,
    pub(super) key: Key,
    pub(super) of: Type,
    /// The stem is the whole name, not a part of a longer one.
    pub(super) is_whole: bool,
}

impl Name {
    pub(super) fn is_also_a_counter(&self) -> bool {
        matches!(self.stem, "batch" | "stage")
    }
}

const fn whole(stem: &'static str, key: Key, of: Type) -> Name {
    Name { stem, key, of, is_whole: true }
}

const fn part(stem: &'static str, key: Key, of: Type) -> Name {
    Name { stem, key, of, is_whole: false }
}

use crate::vocab::Key::{self, *};
use Type::{Number, Switch, Word};

pub(super) const NAMES: &[Name] = &[
    part("batch_size", Batch, Number),
    whole("batch", Batch, Number),
    whole("bs", Batch, Number),
    whole("samples_per_gpu", Batch, Number),
    whole("IMS_PER_BATCH", Batch, Number),
    whole("n_ubatch", Batch, Number),
    whole("-ub", Batch, Number),
    part("accumulation_steps", Accumulation, Number),
    whole("accumulate_grad_batches", Accumulation, Number),
    whole("grad_accum", Accumulation, Number),
    part("seq_len", SeqLen, Number),
    part("sequence_length", SeqLen, Number),
    part("max_length", SeqLen, Number),
    whole("max_len", SeqLen, Number),
    whole("max_source_length", SeqLen, Number),
    whole("cutoff_len", SeqLen, Number),
    whole("block_size", SeqLen, Number),
    whole("imgsz", Resolution, Number),
    whole("img_size", Resolution, Number),
    whole("image_size", Resolution, Number),
    whole("resolution", Resolution, Number),
    part("model_name", Model, Word),
    part("_model", Model, Word),
    whole("model_path", Model, Word),
    whole("model_id", Model, Word),
    whole("from_pretrained(", Model, Word),
    part("config_file", ConfigFile, Word),
    whole("model_config", ConfigFile, Word),
    whole("config_name", ConfigFile, Word),
    whole("all params", Params, Number),
    whole("Total params", Params, Number),
    whole("trainable params", Params, Number),
    whole("number of parameters", Params, Number),
    whole("hidden_size", Hidden, Number),
    whole("intermediate_size", Ffn, Number),
    whole("ffn_hidden_size", Ffn, Number),
    whole("num_attention_heads", Heads, Number),
    whole("num_heads", Heads, Number),
    whole("vocab_size", Vocab, Number),
    whole("fp16", Fp16, Switch),
    whole("use_fp16", Fp16, Switch),
    whole("bf16", Bf16, Switch),
    whole("16-bits training", Fp16, Switch),
    whole("amp", MixedPrecision, Switch),
    whole("use_amp", MixedPrecision, Switch),
    whole("mixed_precision", MixedPrecision, Switch),
    whole("Mixed precision type", MixedPrecision, Switch),
    whole("dtype", Dtype, Word),
    whole("torch_dtype", Dtype, Word),
    whole("compute_type", Dtype, Word),
    whole("load_in_4bit", Quantized, Switch),
    whole("load_in_8bit", Quantized, Switch),
    whole("quantization", Quantized, Switch),
    whole("quantization_bit", Quantized, Switch),
    whole("gradient_checkpointing", Checkpointing, Switch),
    whole("enable_gradient_checkpointing", Checkpointing, Switch),
    whole("grad_checkpoint", Checkpointing, Switch),
    whole("activation_checkpointing", Checkpointing, Switch),
    whole("recompute_activations", Checkpointing, Switch),
    part("attn_impl", Attention, Word),
    whole("use_lora", Lora, Switch),
    whole("use_peft", Lora, Switch),
    whole("lora_rank", Lora, Switch),
    whole("lora_r", Lora, Switch),
    whole("optim", Optimizer, Word),
    whole("optimizer", Optimizer, Word),
    part("offload_optimizer", Offload, Switch),
    part("offload_param", Offload, Switch),
    part("optimizer_offload", Offload, Switch),
    part("cpu_offload", Offload, Switch),
    whole("-offload", Offload, Switch),
    whole("zero_stage", ZeroStage, Number),
    whole("stage", ZeroStage, Number),
    whole("fsdp", Sharded, Switch),
    whole("use_fsdp", Sharded, Switch),
    whole("nproc_per_node", Devices, Number),
    whole("num_gpus", Devices, Number),
    whole("n_gpu", Devices, Number),
    whole("world_size", Devices, Number),
    whole("num_processes", Devices, Number),
    whole("tensor_parallel_size", Devices, Number),
    part("num_workers", Workers, Number),
    whole("workers", Workers, Number),
    part("num_proc", Workers, Number),
    whole("n_jobs", Workers, Number),
    whole("MAX_JOBS", Workers, Number),
    part("expandable_segments", ExpandableSegments, Switch),
    part("max_split_size_mb", SplitSize, Number),
    part("gpu_memory_utilization", Fraction, Number),
    part("mem_fraction", Fraction, Number),
    part("memory_fraction", Fraction, Number),
    part("max_model_len", Context, Number),
    whole("n_ctx", Context, Number),
    whole("num_ctx", Context, Number),
    whole("ctx_size", Context, Number),
    whole("context_length", Context, Number),
    whole("max_num_seqs", Concurrency, Number),
    whole("max_running_requests", Concurrency, Number),
    whole("n_gpu_layers", GpuLayers, Number),
    whole("-ngl", GpuLayers, Number),
    whole("kv_cache_dtype", CacheDtype, Word),
    whole("enforce_eager", Eager, Switch),
    whole("--mem", JobMemory, Word),
];

/// The headings under which a plain batch size is the evaluation's, or the training's.
pub(super) const EVALUATION_SECTIONS: &[&str] = &[
    "val:",
    "val\":",
    "val':",
    "val=",
    "valid:",
    "validation:",
    "validation\":",
    "eval:",
    "eval\":",
    "evaluation:",
    "test:",
    "test\":",
    "test':",
    "val_dataloader",
    "test_dataloader",
    "val_loader",
    "valid_loader",
    "test_loader",
    "EvalReader",
    "TestReader",
    "Running Evaluation",
    "Running Prediction",
];
pub(super) const TRAINING_SECTIONS: &[&str] = &[
    "train:",
    "train\":",
    "train':",
    "train=",
    "training:",
    "train_dataloader",
    "train_loader",
    "Running training",
];

/// The key that a longer name stands for, and whether the name is more specific than its stem.
/// `qualifiers` is the squeezed rest of the name, with `|` for the stem.
pub(super) fn qualify(key: Key, qualifiers: &str) -> Option<(Key, bool)> {
    let has = |words: &[&str]| words.iter().any(|word| qualifiers.contains(word));
    let is_eval = has(&["eval", "val|", "valid", "test", "predict", "dev|"]);
    Some(match key {
        Batch if has(&["auto", "find", "logprob", "encode", "vae", "write", "preprocess"]) => {
            return None;
        }
        Batch if is_eval => (EvalBatch, false),
        Batch if has(&["perdevice", "pergpu", "percard", "micro"]) => (Batch, true),
        Batch if has(&["global", "total", "effective", "mini", "data.train", "rollout"]) => {
            (GlobalBatch, false)
        }
        Accumulation if is_eval => (EvalAccumulation, false),
        SeqLen if has(&["generation", "target", "min", "tocapture"]) || is_eval => return None,
        Model if has(&["ref", "reward", "save", "served", "best", "output", "teacher"]) => {
            return None;
        }
        Workers if qualifiers.ends_with("esses") => return None,
        _ => (key, false),
    })
}

#[derive(Clone, Copy)]
pub(super) enum Announced {
    On,
    Off,
    Number(u8),
    Word(&'static str),
}

impl Announced {
    pub(super) fn to_value(self) -> Value {
        match self {
            Self::On => Value::Switch(true),
            Self::Off => Value::Switch(false),
            Self::Number(number) => Value::Number(number.into()),
            Self::Word(word) => Value::Word(word.to_owned()),
        }
    }
}

/// Lines and calls that show a setting without naming it.
pub(super) const ANNOUNCEMENTS: &[(&str, Key, Announced)] = &[
    ("half precision backend", MixedPrecision, Announced::On),
    ("Automatic Mixed Precision (AMP)", MixedPrecision, Announced::On),
    ("autocast(", MixedPrecision, Announced::On),
    ("GradScaler(", MixedPrecision, Announced::On),
    ("mixed_float16", MixedPrecision, Announced::On),
    (".half()", Dtype, Announced::Word("float16")),
    ("Gradient checkpointing enabled", Checkpointing, Announced::On),
    ("incompatible with gradient checkpointing", Checkpointing, Announced::On),
    ("gradient_checkpointing_enable(", Checkpointing, Announced::On),
    ("smartly offload gradients", Checkpointing, Announced::On),
    ("Using FlashAttention", Attention, Announced::Word("flash_attention_2")),
    ("Using torch SDPA", Attention, Announced::Word("sdpa")),
    ("Using vanilla attention", Attention, Announced::Word("eager")),
    ("Quantizing model to", Quantized, Announced::On),
    ("Fine-tuning method: LoRA", Lora, Announced::On),
    ("Fine-tuning method: Full", Lora, Announced::Off),
    ("finetuning_type: lora", Lora, Announced::On),
    ("finetuning_type lora", Lora, Announced::On),
    ("train_type lora", Lora, Announced::On),
    ("sft_type lora", Lora, Announced::On),
    ("LoraConfig(", Lora, Announced::On),
    ("|| trainable%", Lora, Announced::On),
    ("DeepSpeedCPUAdam", Offload, Announced::On),
    ("OffloadOptimizerConfig(device='cpu'", Offload, Announced::On),
    ("OffloadParamConfig(device='cpu'", Offload, Announced::On),
    ("OffloadDeviceEnum.cpu", Offload, Announced::On),
    ("cpu_adam op", Offload, Announced::On),
    ("AdamOffloadOptimizer", Offload, Announced::On),
    ("_offload.json", Offload, Announced::On),
    ("enable_model_cpu_offload(", Offload, Announced::On),
    ("enable_sequential_cpu_offload(", Offload, Announced::On),
    ("zero3", ZeroStage, Announced::Number(3)),
    ("zero2", ZeroStage, Announced::Number(2)),
    ("ZeRO stage 3", ZeroStage, Announced::Number(3)),
    ("ds_z3", ZeroStage, Announced::Number(3)),
    ("expandable_segments is enabled", ExpandableSegments, Announced::On),
    ("expandable_segments: memory mapping failed", ExpandableSegments, Announced::On),
];
