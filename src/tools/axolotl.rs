use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("axolotl", "axolotl", Layer::Application, &[Yaml])
    .checked(&[
        Pip("axolotl", "0.21.0"),
        Git("axolotl-ai-cloud/axolotl", "v0.18.0"),
        Pip("axolotl", "0.9.2"),
    ])
    .package("axolotl")
    .paths(&["axolotl/"])
    .prints(&[
        "axolotl",
        "pad_to_sequence_len",
        "lora_target_linear",
        "dataset_prepared_path",
        "sample_packing",
        "val_set_size",
    ])
    .commands(&["axolotl "])
    .traits(&[
        MostlyTrains,
        LoadsIn16Bits,
        AdaptsAllLayers,
        ReadsText,
        TurnsOffGradients,
        KeepsNoLosses,
    ])
    .traits_when(&[(
        ChunksLoss,
        Shows(&[
            "liger_fused_linear_cross_entropy: true",
            "CutCrossEntropyPlugin",
            "cut_cross_entropy: true",
        ]),
    )])
    .options(OPTIONS);

const OPTIONS: &[Row] = &[
    number(Key::EvalBatch, "eval_batch_size"),
    number(Key::Batch, "micro_batch_size").default("1"),
    number(Key::Accumulation, "gradient_accumulation_steps").default("1"),
    number(Key::SeqLen, "sequence_len").default("512"),
    number(Key::Resolution, "image_size").when(&[Has(Clue::UnderVision)]),
    switch(Key::Bf16, "bf16").on("auto").default("auto"),
    switch(Key::Fp16, "fp16"),
    switch(Key::Checkpointing, "gradient_checkpointing").default("false"),
    set(OffloadActivations, "activation_offloading", "true")
        .default("false")
        .when(&[Uses(Key::Checkpointing), Since(Version(0, 12))])
        .action("keep activations in RAM", "把激活值放到内存里"),
    switch(Key::Lora, "adapter").on("lora").needs(RANK).when(&[Not(&ADAPTED)]),
    switch(Key::Quantized, "load_in_4bit")
        .default("false")
        .needs(&[("adapter", "qlora"), ("load_in_8bit", "false")])
        .when(&[ADAPTED]),
    switch(Key::Quantized, "load_in_4bit").default("false").when(&[Not(&ADAPTED)]).needs(&[
        ("adapter", "qlora"),
        ("lora_r", "16"),
        ("lora_alpha", "32"),
        ("lora_target_linear", "true"),
    ]),
    // The two ways to choose attention cannot be mixed.
    set(For(EfficientAttention), "attn_implementation", "flash_attention_2")
        .when(&[NAMES_ATTENTION, Not(&Shows(&["flash_attention: true"]))])
        .note("needs flash-attn", "需要安装 flash-attn"),
    set(For(EfficientAttention), "flash_attention", "true")
        .when(&[Not(&NAMES_ATTENTION)])
        .note("needs flash-attn", "需要安装 flash-attn"),
    set(ChunkLoss, "chunked_cross_entropy", "true").when(&[
        Since(Version(0, 11)),
        Not(&Shows(&["CutCrossEntropyPlugin", "cross_entropy: true"])),
    ]),
    set(For(LighterOptimizer), "optimizer", "adamw_torch_8bit")
        .default("adamw_torch_fused")
        .when(&[FSDP]),
    set(For(LighterOptimizer), "optimizer", "adamw_bnb_8bit")
        .default("adamw_torch_fused")
        .when(&[Not(&FSDP), Not(&Shows(&["adamw_8bit", "adamw_torch_8bit"]))]),
    set(on(Key::Sharded), "deepspeed", "deepspeed_configs/zero3_bf16.json")
        .when(&[Not(&FSDP), Not(&Shows(&["zero3"]))])
        .note("run axolotl fetch deepspeed_configs", "先运行 axolotl fetch deepspeed_configs"),
    switch(Key::Offload, "fsdp_config.offload_params").off("false").when(&[FSDP, FSDP_2]),
    switch(Key::Offload, "fsdp_config.fsdp_offload_params")
        .off("false")
        .when(&[FSDP, Not(&FSDP_2)]),
    set(on(Key::Offload), "deepspeed", "deepspeed_configs/zero3_bf16_cpuoffload_all.json")
        .when(&[Not(&FSDP)])
        .note("run axolotl fetch deepspeed_configs", "先运行 axolotl fetch deepspeed_configs"),
    set(For(DisableOffload), "deepspeed", "deepspeed_configs/zero3_bf16.json")
        .when(&[Shows(&["zero3_bf16_cpuoffload"])]),
    set(For(LowMemoryLoad), "fsdp_config.cpu_ram_efficient_loading", "true").when(&[
        FSDP,
        FSDP_2,
        Not(&Uses(Key::Quantized)),
    ]),
    set(For(LowMemoryLoad), "fsdp_config.fsdp_cpu_ram_efficient_loading", "true")
        .when(&[FSDP, Not(&FSDP_2)]),
    lower(For(FewerWorkers), "dataset_num_proc").on("4").when(&[In(Phase::Data), NUM_PROC]),
    lower(For(FewerWorkers), "dataset_processes").on("4").when(&[In(Phase::Data), Not(&NUM_PROC)]),
    number(Key::Workers, "dataloader_num_workers"),
    set(For(StreamData), "streaming", "true")
        .needs(&[("max_steps", "1000"), ("val_set_size", "0")])
        .when(&[Since(Version(0, 13))])
        .note("choose your own max_steps", "max_steps 按需设定"),
    number(Key::Fraction, "vllm.gpu_memory_utilization").when(&[With(&super::vllm::TOOL)]),
    number(Key::Context, "vllm.max_model_len").when(&[With(&super::vllm::TOOL)]),
    sign(Key::Lora, On, "adapter: qlora"),
    sign(Key::Offload, On, "zero3_bf16_cpuoffload"),
];

const RANK: &[(&str, &str)] =
    &[("lora_r", "16"), ("lora_alpha", "32"), ("lora_target_linear", "true")];
const ADAPTED: When = Either(&[Uses(Key::Lora), Shows(&["adapter: lora", "adapter: qlora"])]);
const NAMES_ATTENTION: When =
    Either(&[SurelySince(Version(0, 21)), Shows(&["attn_implementation:"])]);
const NUM_PROC: When = Either(&[SurelySince(Version(0, 13)), Shows(&["dataset_num_proc"])]);
/// It refuses FSDP and DeepSpeed together.
const FSDP: When =
    Either(&[Under(&["/fsdp/"]), Shows(&["fsdp_config:", "auto_wrap_policy", "full_shard"])]);
/// With this came the names that have no prefix.
const FSDP_2: When = Either(&[SurelySince(Version(0, 12)), Shows(&["fsdp_version"])]);
