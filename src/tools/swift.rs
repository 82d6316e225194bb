use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("ms-swift", "ms-swift", Layer::Application, &[ValuedFlags, Yaml])
        .checked(&[
            Pip("ms-swift", "4.6.0"),
            Pip("ms-swift", "3.12.1"),
            Pip("ms-swift", "3.2.2"),
            Pip("ms-swift", "2.6.1"),
        ])
        .package("ms-swift")
        // Its name alone is also that of many environments.
        .paths(&[
            "swift/cli/",
            "swift/llm/",
            "swift/pipelines/",
            "swift/trainers/",
            "swift/rlhf_trainers/",
            "swift/infer_engine/",
            "swift/megatron/",
            "swift/model/",
            "swift/template/",
        ])
        .prints(&[
            "ms-swift",
            "INFO:swift]",
            "WARNING:swift]",
            "swift sft",
            "swift rlhf",
            "swift infer",
            "swift deploy",
            "swift rollout",
            "model_parameter_info",
            "sft_type",
        ])
        .old_words(&[
            ("sft_type", Version(2, 6)),
            ("swift/llm/sft.py", Version(2, 6)),
            ("swift/llm/", Version(3, 12)),
        ])
        .new_words(&[("swift/pipelines/", V4), ("tuner_type", V4)])
        .commands(&[
            "swift sft ",
            "swift pt ",
            "swift rlhf ",
            "swift infer ",
            "swift deploy ",
            "swift rollout ",
            "swift export ",
            "swift eval ",
            "megatron sft ",
            "megatron pt ",
            "megatron rlhf ",
        ])
        .built_on(&[&super::trainer::TOOL])
        .traits(&[
            MostlyTrains,
            LoadsIn16Bits,
            AdaptsAllLayers,
            ReadsText,
            TurnsOffGradients,
            KeepsNoLosses,
        ])
        .options(OPTIONS);

const OPTIONS: &[Row] = &[
    number(Key::Batch, "micro_batch_size").default("1").when(&[MEGATRON]),
    switch(Key::Checkpointing, "recompute_granularity")
        .on("full")
        .needs(&[("recompute_method", "uniform"), ("recompute_num_layers", "1")])
        .when(&[MEGATRON]),
    raise(For(ShardModel), "tensor_model_parallel_size").default("1").when(&[MEGATRON]),
    number(Key::Batch, "max_batch_size").default("1").when(&[INFERS, Not(&VLLM), Since(V3)]),
    number(Key::Batch, "batch_size").default("1").when(&[TRAINS, OLD]),
    number(Key::EvalBatch, "eval_batch_size").when(&[TRAINS, OLD]),
    number(Key::Batch, "per_device_train_batch_size").default("1").when(&[TRAINS]),
    number(Key::EvalBatch, "per_device_eval_batch_size").default("1").when(&[TRAINS]),
    lower(For(ReduceInput), "FPS_MAX_FRAMES").on("16").written(Variable).when(&[QWEN_VL, VIDEO]),
    lower(For(ReduceInput), "IMAGE_MAX_TOKEN_NUM")
        .on("1024")
        .written(Variable)
        .when(&[Shows(&["IMAGE_MAX_TOKEN_NUM"])]),
    lower(For(ReduceInput), "MAX_PIXELS").on("1003520").written(Variable).when(&[QWEN_VL]),
    lower(For(ReduceInput), "MAX_NUM")
        .default("12")
        .written(Variable)
        .when(&[Shows(&["InternVL"])]),
    lower(For(ReduceInput), "max_pixels").on("1003520").when(&[Has(Clue::UnderVision), Since(V3)]),
    lower(For(ReduceInput), "max_completion_length").default("512").when(&[GRPO]),
    number(Key::SeqLen, "max_length"),
    word(Key::Dtype, "torch_dtype").when(&[Since(V3)]),
    set(Set(Key::Dtype, Word("bfloat16")), "dtype", "bf16").when(&[OLD]),
    set(Set(Key::Dtype, Word("float16")), "dtype", "fp16").when(&[OLD]),
    refuse(any(Key::MixedPrecision), "it is on already", "已默认开启"),
    refuse(any(Key::Bf16), "mixed precision is on already", "混合精度已默认开启"),
    refuse(any(Key::Fp16), "mixed precision is on already", "混合精度已默认开启"),
    switch(Key::Checkpointing, "gradient_checkpointing").default("true").when(&[TRAINS]),
    switch(Key::Lora, "sft_type").on("lora").off("full").default("lora").when(&[OLD]).anywhere(),
    switch(Key::Lora, "train_type")
        .on("lora")
        .off("full")
        .default("lora")
        .when(&[Since(V3), TRAIN_TYPE]),
    switch(Key::Lora, "tuner_type")
        .on("lora")
        .off("full")
        .default("lora")
        .when(&[Not(&TRAIN_TYPE)])
        .anywhere(),
    refuse(on(Key::Quantized), "full tuning needs unquantized weights", "全参数微调不能量化权重")
        .when(&[TRAINS, Shows(&["sft_type full", "train_type full", "tuner_type full"])]),
    switch(Key::Quantized, "quant_bits").on("4").needs(&[("quant_method", "bnb")]).when(&[
        Since(V3),
        Not(&VLLM),
        Not(&MEGATRON),
    ]),
    switch(Key::Quantized, "quantization_bit")
        .on("4")
        .needs(&[("quant_method", "bnb")])
        .when(&[OLD, Not(&VLLM)]),
    set(For(EfficientAttention), "attn_impl", "flash_attn")
        .when(&[Since(V3), Not(&MEGATRON), Not(&Shows(&["attn_impl flash_attention"]))])
        .note("needs flash-attn", "需要安装 flash-attn"),
    set(For(EfficientAttention), "use_flash_attn", "true")
        .when(&[OLD])
        .note("needs flash-attn", "需要安装 flash-attn"),
    set(ChunkLoss, "use_liger_kernel", "true")
        .default("false")
        .when(&[TRAINS, Since(Version(3, 3))])
        .note("needs liger-kernel", "需要安装 liger-kernel"),
    set(ChunkLoss, "use_liger", "true")
        .default("false")
        .when(&[TRAINS, Not(&Since(Version(3, 3)))])
        .note("needs liger-kernel", "需要安装 liger-kernel"),
    set(on(Key::Offload), "offload_model", "true")
        .default("false")
        .needs(&[("offload_optimizer", "true"), ("sleep_level", "1")])
        .when(&[GRPO, VLLM])
        .action("let training and vLLM take turns on the GPU", "让训练和 vLLM 轮流使用显存"),
    set(on(Key::Sharded), "deepspeed", "zero3").when(&[TRAINS, Since(V3), Not(&ZERO_3)]),
    set(on(Key::Sharded), "deepspeed", "default-zero3").when(&[TRAINS, OLD, Not(&ZERO_3)]),
    set(on(Key::Offload), "deepspeed", "zero3_offload").when(&[TRAINS, Since(V3)]),
    set(on(Key::Offload), "deepspeed", "zero3-offload").when(&[TRAINS, OLD]),
    set(For(DisableOffload), "deepspeed", "zero3").when(&[TRAINS, Since(V3)]),
    set(For(DisableOffload), "deepspeed", "default-zero3").when(&[TRAINS, OLD]),
    lower(For(FewerWorkers), "dataset_num_proc").default("1").when(&[In(Phase::Data), Since(V3)]),
    set(For(StreamData), "streaming", "true")
        .default("false")
        .needs(&[("max_steps", "1000")])
        .when(&[TRAINS])
        .note("choose your own max_steps", "max_steps 按需设定"),
    number(Key::Fraction, "vllm_gpu_memory_utilization").default("0.9").when(PREFIXED),
    number(Key::Context, "vllm_max_model_len").when(PREFIXED),
    number(Key::Concurrency, "vllm_max_num_seqs").default("256").when(PREFIXED),
    switch(Key::Eager, "vllm_enforce_eager").default("false").when(PREFIXED),
    raise(For(ShardModel), "vllm_tensor_parallel_size").default("1").when(PREFIXED),
    number(Key::Fraction, "gpu_memory_utilization").default("0.9").when(BARE),
    number(Key::Context, "max_model_len").when(BARE),
    number(Key::Concurrency, "max_num_seqs").default("256").when(BARE),
    switch(Key::Eager, "enforce_eager").default("false").when(BARE),
    raise(For(ShardModel), "tensor_parallel_size").default("1").when(BARE),
    sign(Key::Lora, On, "train_type lora"),
    sign(Key::Offload, On, "deepspeed zero2_offload"),
    sign(Key::Offload, On, "deepspeed zero3_offload"),
];

const V3: Version = Version(3, 0);
const V4: Version = Version(4, 0);
const OLD: When = Not(&Since(V3));
const TRAIN_TYPE: When = Either(&[Not(&Since(V4)), Shows(&["train_type"])]);
const INFERS: When = Either(&[
    Job(Role::Infers),
    Shows(&["swift infer", "swift deploy", "swift rollout", "cli/infer.py", "cli/deploy.py"]),
]);
const MEGATRON: When = Shows(&["swift/megatron/", "megatron sft", "megatron rlhf"]);
/// Through Transformers' trainer.
const TRAINS: When = Not(&Either(&[INFERS, MEGATRON]));
const GRPO: When = Shows(&["rlhf_type grpo", "rlhf_type='grpo'", "grpo_trainer.py"]);
const QWEN_VL: When = Shows(&["Qwen2-VL", "Qwen2.5-VL", "Qwen2_5_VL", "Qwen3-VL", "Qwen2.5-Omni"]);
const VIDEO: When = Shows(&["<video>", ".mp4", "pixel_values_videos"]);
const ZERO_3: When = Shows(&["zero3", "'stage': 3", "zero/stage3.py"]);
const VLLM: When = With(&super::vllm::TOOL);
const HAS_PREFIX: When = Either(&[Since(Version(3, 7)), GRPO]);
const PREFIXED: &[When] = &[VLLM, HAS_PREFIX];
const BARE: &[When] = &[VLLM, Not(&HAS_PREFIX)];
