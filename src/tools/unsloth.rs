use super::prelude::*;
use super::{Change, Row, When};

pub(super) const TOOL: Tool = Tool::new("unsloth", "Unsloth", Layer::Library, &[Python])
    .checked(&[
        Pip("unsloth", "2026.10.9"),
        Pip("unsloth-zoo", "2026.12.13"),
        Pip("unsloth", "2025.5.9"),
    ])
    .package("unsloth")
    .paths(PATHS)
    .prints(PRINTS)
    .traits(&[
        MostlyTrains,
        LoadsIn16Bits,
        AdaptsAllLayers,
        FusesKernels,
        ChunksLoss,
        RunsEngine,
        ReadsText,
    ])
    .options(&[
        // Merged layers stay on the device up to this share of it, and the rest go to the disk.
        number(Key::Fraction, SAVING_SHARE).default("0.85").written(GGUF).when(&[SAVES_GGUF]),
        number(Key::Fraction, SAVING_SHARE).default("0.75").written(MERGED).when(MERGES),
        spill(GGUF).default("0.85").when(&[SAVES_GGUF]),
        spill(MERGED).default("0.75").when(MERGES),
        number(Key::Fraction, "gpu_memory_utilization")
            .default("0.5")
            .written(LOAD)
            .when(&[FAST_INFERENCE]),
        set(For(CpuOffload), "UNSLOTH_VLLM_STANDBY", "1")
            .written(Variable)
            .when(&[FAST_INFERENCE, Job(Role::Trains), Since(Version(2025, 7))])
            .action(
                "have vLLM give up its memory while the model trains",
                "训练时让 vLLM 让出显存",
            ),
        set(QuantizeCache, "float8_kv_cache", "true")
            .default("false")
            .written(LOAD)
            .when(&[FAST_INFERENCE]),
        number(Key::Context, "max_seq_length").written(LOAD).when(&[FAST_INFERENCE]),
        set(For(ReduceBatch), "per_device_eval_batch_size", "1")
            .written(Keywords)
            .when(&[In(Phase::Eval), Not(&SAMPLES)])
            .action("evaluate one sample at a time", "评估时每次只算一个样本"),
        lower(For(ReduceInput), "resize")
            .on("512")
            .written(Call("UnslothVisionDataCollator"))
            .when(&[Has(Clue::UnderVision), Job(Role::Trains)])
            .action("scale the images down", "缩小图片"),
        number(Key::SeqLen, "max_seq_length")
            .default("2048")
            .written(LOAD)
            .when(&[Not(&SAMPLES), Not(&Has(Clue::UnderVision))]),
        set(on(Key::Lora), "full_finetuning", "false")
            .default("false")
            .written(LOAD)
            .note("then add adapters with get_peft_model", "再用 get_peft_model 添加适配器"),
        switch(Key::Quantized, "load_in_4bit")
            .default("true")
            .needs(&[("full_finetuning", "false")])
            .written(LOAD),
        switch(Key::Checkpointing, "use_gradient_checkpointing")
            .on("unsloth")
            .default("unsloth")
            .written(Call("FastLanguageModel.get_peft_model")),
        set(ChunkAnything, "unsloth_tiled_mlp", "true")
            .default("false")
            .written(LOAD)
            .when(&[Job(Role::Trains), Since(Version(2025, 11))])
            .action("run each MLP on a part of the sequence at a time", "让 MLP 分段处理序列")
            .cost(Cost::Slower),
        // Its trainers use an 8-bit optimizer by default.
        set(For(LighterOptimizer), "optim", "paged_adamw_8bit").written(Keywords),
        its_own(ChunkLoss),
        its_own(For(EfficientAttention)),
        its_own(on(Key::Bf16)),
        its_own(on(Key::Fp16)),
        sign(Key::Checkpointing, On, "Will smartly offload gradients"),
    ]);

/// Not its bare name, which also begins the names of models that other programs run.
const PRINTS: &[&str] = &[
    "Unsloth: ",
    "Unsloth 202",
    "2x faster free finetuning",
    "from unsloth import",
    "FastLanguageModel",
    "FastVisionModel",
    "save_pretrained_gguf",
    "save_pretrained_merged",
    "push_to_hub_gguf",
    "push_to_hub_merged",
];
const PATHS: &[&str] = &[
    "unsloth/models/",
    "unsloth/kernels/",
    "unsloth/save.py",
    "unsloth/trainer.py",
    "unsloth_zoo/",
    "unsloth_compiled_cache/",
];

const LOAD: Syntax = Call("FastLanguageModel.from_pretrained");
const GGUF: Syntax = Call("model.save_pretrained_gguf");
const MERGED: Syntax = Call("model.save_pretrained_merged");
const SAVING_SHARE: &str = "maximum_memory_usage";

const SAVES: When = Either(&[In(Phase::Save), Under(&["unsloth/save.py"])]);
const GGUF_CALL: When = Shows(&["save_pretrained_gguf", "push_to_hub_gguf"]);
/// A pasted script may name the call long before it gets there.
const SAVES_GGUF: When =
    Not(&Either(&[Not(&GGUF_CALL), Not(&Either(&[SAVES, Not(&Has(Clue::UnderTraining))]))]));
const MERGES: &[When] = &[SAVES, Not(&GGUF_CALL)];
const FAST_INFERENCE: When =
    Either(&[Under(&["/vllm/", "vllm_utils.py"]), Shows(&["fast_inference=True", "vLLM loading"])]);
const SAMPLES: When = Either(&[Under(&["GRPOTrainer"]), Shows(&["GRPOTrainer", "GRPOConfig"])]);

const fn spill(call: Syntax) -> Row {
    lower(For(CpuOffload), SAVING_SHARE)
        .written(call)
        .action("keep fewer merged layers in memory while saving", "保存时少把合并后的层留在显存")
}

const fn its_own(change: Change) -> Row {
    refuse(change, "Unsloth chooses that itself", "Unsloth 会自行选择")
        .when(&[Either(&[Under(PATHS), Shows(PRINTS)])])
}
