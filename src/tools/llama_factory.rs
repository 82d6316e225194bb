use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("llama-factory", "LLaMA-Factory", Layer::Application, &[Yaml, Flags])
        .checked(&[
            Pip("llamafactory", "0.9.5"),
            Git("hiyouga/LLaMA-Factory", "v0.9.5"),
            Pip("llamafactory", "0.9.1"),
            Pip("llmtuner", "0.6.3"),
            Pip("llmtuner", "0.1.8"),
        ])
        .package("llamafactory")
        .paths(&["llamafactory/", "llmtuner/"])
        .prints(&["llamafactory", "llmtuner", "LLaMA-Efficient-Tuning", "finetuning_type"])
        .old_words(&[
            ("LLaMA-Efficient-Tuning", Version(0, 1)),
            ("llmtuner/tuner/", Version(0, 2)),
            ("llmtuner", Version(0, 7)),
            ("train_bash.py", Version(0, 7)),
        ])
        .commands(&["llamafactory-cli ", "lmf "])
        .built_on(&[&super::trainer::TOOL])
        .traits(&[
            MostlyTrains,
            LoadsIn16Bits,
            AdaptsAllLayers,
            ReadsText,
            TurnsOffGradients,
            KeepsNoLosses,
        ])
        .traits_when(&[
            (WidensTrainedWeights, Not(&Shows(&["pure_bf16: true", "--pure_bf16"]))),
            (HoldsReference, DPO),
            (PairsSamples, DPO),
        ])
        .options(OPTIONS);

const OPTIONS: &[Row] = &[
    lower(For(ReduceInput), "video_maxlen").default("128").when(&[VISION, VIDEO, Since(V0_9)]),
    lower(For(ReduceInput), "video_max_pixels").default("65536").when(&[VISION, VIDEO, PIXELS]),
    lower(For(ReduceInput), "image_resolution").when(&[Shows(&["image_resolution"])]),
    lower(For(ReduceInput), "image_max_pixels").default("589824").when(&[VISION, PIXELS]),
    number(Key::SeqLen, "cutoff_len").default("2048").when(&[Since(V0_9)]).anywhere(),
    number(Key::SeqLen, "cutoff_len").default("1024").when(&[Not(&Since(V0_9)), Since(V0_2)]),
    number(Key::SeqLen, "max_source_length").default("512").when(&[Not(&Since(V0_2))]),
    switch(Key::Lora, "finetuning_type").on("lora").off("full").default("lora").anywhere(),
    refuse(
        on(Key::Quantized),
        "its vLLM backend refuses to quantize",
        "它的 vLLM 后端不支持即时量化",
    )
    .when(&[VLLM]),
    switch(Key::Quantized, "quantization_bit")
        .on("4")
        .needs(&[("finetuning_type", "lora")])
        .anywhere(),
    word(Key::Dtype, "infer_dtype").when(&[INFERS, Since(V0_9)]),
    set(For(SmallerDtype), "pure_bf16", "true")
        .default("false")
        .when(&[Not(&INFERS), Uses(Key::Bf16), Not(&Uses(Key::Lora)), Not(&ZERO_3), Since(V0_7)])
        .action("train in bf16 with no fp32 copy", "只用 bf16 训练，不保留 fp32 副本")
        .cost(Cost::ChangesResults),
    switch(Key::Checkpointing, "disable_gradient_checkpointing")
        .on("false")
        .off("true")
        .default("false"),
    set(OffloadActivations, "use_unsloth_gc", "true")
        .default("false")
        .when(&[Since(V0_9), Not(&UNSLOTH)])
        .action("keep checkpointed activations in RAM", "把检查点的激活值放到内存里"),
    set(For(EfficientAttention), "flash_attn", "fa2")
        .default("auto")
        .when(&[Since(V0_7)])
        .note("needs flash-attn", "需要安装 flash-attn"),
    set(For(EfficientAttention), "flash_attn", "true")
        .default("false")
        .when(&[Not(&Since(V0_7))])
        .note("needs flash-attn", "需要安装 flash-attn"),
    refuse(ChunkLoss, "this stage needs the whole logits", "这个训练阶段需要完整的 logits")
        .when(&[Under(&["train/dpo/", "train/kto/", "train/ppo/", "train/rm/"])]),
    refuse(ChunkLoss, "this release has no chunked loss", "这个版本不支持分块计算损失")
        .when(&[Not(&Since(V0_9))]),
    set(ChunkLoss, "enable_liger_kernel", "true")
        .default("false")
        .note("needs liger-kernel", "需要安装 liger-kernel"),
    set(For(CpuOffload), "export_device", "cpu")
        .when(&[In(Phase::Save), Shows(&["export"]), Since(V0_9)])
        .action("export on the CPU", "改在 CPU 上导出"),
    refuse(on(Key::Sharded), "ZeRO-3 does not work with Unsloth", "ZeRO-3 不能与 Unsloth 同用")
        .when(&[UNSLOTH]),
    set(on(Key::Sharded), "deepspeed", "examples/deepspeed/ds_z3_config.json")
        .when(&[Not(&INFERS), Not(&ZERO_3)])
        .note("the file is in its repository", "该文件在它的仓库里"),
    set(on(Key::Offload), "deepspeed", "examples/deepspeed/ds_z2_offload_config.json")
        .when(&[In(Phase::Optimizer), Not(&ZERO_3)])
        .besides("start it with FORCE_TORCHRUN=1", "启动时加上 FORCE_TORCHRUN=1"),
    set(on(Key::Offload), "deepspeed", "examples/deepspeed/ds_z3_offload_config.json")
        .when(&[Not(&INFERS), Not(&UNSLOTH)])
        .besides("start it with FORCE_TORCHRUN=1", "启动时加上 FORCE_TORCHRUN=1"),
    set(For(DisableOffload), "deepspeed", "examples/deepspeed/ds_z3_config.json")
        .when(&[Shows(&["ds_z2_offload", "ds_z3_offload"])]),
    lower(For(FewerWorkers), "preprocessing_num_workers").when(&[In(Phase::Data)]),
    set(For(StreamData), "streaming", "true")
        .default("false")
        .needs(&[("max_steps", "1000")])
        .besides(
            "choose your own max_steps; remove max_samples",
            "max_steps 按需设定，并删去 max_samples",
        ),
    number(Key::Context, "vllm_maxlen").default("4096").when(&[VLLM]),
    number(Key::Fraction, "vllm_gpu_util").default("0.7").when(&[VLLM]),
    switch(Key::Eager, "vllm_enforce_eager").default("false").when(&[VLLM]),
    number(Key::Context, "sglang_maxlen").default("4096").when(&[SGLANG]),
    number(Key::Fraction, "sglang_mem_fraction").default("0.7").when(&[SGLANG]),
    lower(For(ReduceContext), "max_new_tokens")
        .least(SHORTEST_REPLY)
        .default("1024")
        .when(&[In(Phase::Generate)]),
    sign(Key::Attention, Word("flash_attention_2"), "Using FlashAttention"),
    sign(Key::Attention, Word("sdpa"), "Using torch SDPA"),
    sign(Key::Attention, Word("eager"), "Using vanilla attention"),
    sign(Key::Checkpointing, On, "Gradient checkpointing enabled"),
    sign(Key::Quantized, On, "Quantizing model to"),
    sign(Key::Lora, On, "Fine-tuning method: LoRA"),
    sign(Key::Lora, On, "Fine-tuning method: DoRA"),
    sign(Key::Lora, Off, "Fine-tuning method: Full"),
    sign(Key::ZeroStage, Number(2.0), "ds_z2"),
    sign(Key::ZeroStage, Number(3.0), "ds_z3"),
    sign(Key::Offload, On, "ds_z2_offload"),
    sign(Key::Offload, On, "ds_z3_offload"),
];

const V0_2: Version = Version(0, 2);
const V0_7: Version = Version(0, 7);
const V0_9: Version = Version(0, 9);
const INFERS: When = Either(&[Job(Role::Infers), Job(Role::Serves), Under(&["factory/chat/"])]);
const VISION: When = Has(Clue::UnderVision);
const VIDEO: When = Shows(&["<video>", ".mp4", "pixel_values_videos", "video_fps", "video_maxlen"]);
/// The limits in pixels took the place of `image_resolution` within 0.9.
const PIXELS: When = Not(&Either(&[Not(&Since(V0_9)), Shows(&["image_resolution"])]));
const VLLM: When = With(&super::vllm::TOOL);
const SGLANG: When = With(&super::sglang::TOOL);
const UNSLOTH: When = Shows(&["use_unsloth: true", "use_unsloth true"]);
const ZERO_3: When = Shows(&["ds_z3", "zero3", "\"stage\": 3", "zero/stage3.py"]);
const DPO: When = Either(&[Under(&["train/dpo/"]), Shows(&["stage: dpo", "--stage dpo"])]);
