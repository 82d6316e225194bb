use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("torchtune", "torchtune", Layer::Application, &[Overrides(""), Yaml])
        .checked(&[Pip("torchtune", "0.6.1")])
        .package("torchtune")
        .paths(&["torchtune/", "recipes/full_finetune_", "recipes/lora_finetune_"])
        .prints(&[
            "torchtune",
            "full_finetune_distributed",
            "full_finetune_single_device",
            "lora_finetune_distributed",
            "lora_finetune_single_device",
            "FullFinetuneRecipe",
            "LoRAFinetuneRecipe",
        ])
        .commands(&["tune run "])
        .traits(&[
            MostlyTrains,
            AdaptsAllLayers,
            FusesOptimizer,
            ReadsText,
            TurnsOffGradients,
            KeepsNoLosses,
        ])
        .traits_when(&[
            (ChunksLoss, Shows(&["CEWithChunkedOutputLoss"])),
            (PagesOptimizer, Shows(&["optim.Paged"])),
            (StepsInBackward, STEPS_IN_BACKWARD),
            (FusesKernels, Shows(&["compile: true", "compile=true"])),
        ])
        .options(OPTIONS);

const OPTIONS: &[Row] = &[
    number(Key::Batch, "batch_size"),
    number(Key::Accumulation, "gradient_accumulation_steps").when(&[Not(&STEPS_IN_BACKWARD)]),
    number(Key::SeqLen, "tokenizer.max_seq_len"),
    set(Set(Key::Dtype, Word("bfloat16")), "dtype", "bf16").when(&[FP32]),
    set(on(Key::Bf16), "dtype", "bf16").when(&[FP32]),
    refuse(any(Key::Fp16), "its recipes refuse fp16", "它的训练脚本不支持 fp16"),
    switch(Key::Checkpointing, "enable_activation_checkpointing"),
    set(OffloadActivations, "enable_activation_offloading", "true")
        .default("false")
        .needs(&[("enable_activation_checkpointing", "true")])
        .action("keep activations in RAM", "把激活值放到内存里"),
    raise(ChunkLoss, "loss.num_output_chunks")
        .default("8")
        .when(&[Shows(&["CEWithChunkedOutputLoss", "ce_chunked_output_loss"])]),
    // Every section has a `_component_`, so that name cannot be read back.
    code(For(LighterOptimizer), "optimizer=bitsandbytes.optim.PagedAdamW8bit ~optimizer.fused")
        .when(&[Not(&DISTRIBUTED), Not(&PAGED), FUSED])
        .note("needs bitsandbytes", "需要安装 bitsandbytes"),
    code(For(LighterOptimizer), "optimizer=bitsandbytes.optim.PagedAdamW8bit")
        .when(&[Not(&DISTRIBUTED), Not(&PAGED), Not(&FUSED)])
        .note(
            "needs bitsandbytes, and no optimizer.fused",
            "需要 bitsandbytes，且不能设 optimizer.fused",
        ),
    set(For(LighterOptimizer), "optimizer_in_bwd", "true")
        .needs(&[("gradient_accumulation_steps", "1"), ("clip_grad_norm", "null")])
        .when(&[Not(&LORA)])
        .action("update each weight as its gradient arrives", "梯度一算出就更新对应的权重"),
    switch(Key::Offload, "fsdp_cpu_offload").off("false").default("false").when(&[Not(&SINGLE)]),
    set(For(ShardModel), "custom_sharded_layers", r#"["tok_embeddings", "output"]"#)
        .when(&[Not(&SINGLE), Not(&Shows(&["custom_sharded_layers"]))])
        .action("shard the embedding and the output layer apart", "把嵌入层和输出层单独分片"),
    code(on(Key::Lora), "tune ls")
        .when(&[Not(&LORA)])
        .action("pick a lora_finetune recipe and its config", "改用 lora_finetune 脚本及其配置"),
    code(on(Key::Quantized), "tune ls")
        .when(&[Not(&Shows(&["qlora"]))])
        .action("pick a qlora config for your model", "改用该模型的 qlora 配置"),
    sign(Key::Lora, On, "lora_finetune_distributed"),
    sign(Key::Lora, On, "lora_finetune_single_device"),
    sign(Key::Quantized, On, ".qlora_"),
    sign(Key::Sharded, On, "finetune_distributed"),
    sign(Key::Lora, Off, "full_finetune_distributed"),
    sign(Key::Lora, Off, "full_finetune_single_device"),
];

const DISTRIBUTED: When = Either(&[ManyDevices, Shows(&["_distributed.py", "RecipeDistributed"])]);
const SINGLE: When = Shows(&["finetune_single_device", "RecipeSingleDevice"]);
const LORA: When = Shows(&["lora_finetune", "lora_dpo", "lora_rank"]);
const FP32: When = Shows(&["dtype: fp32", "dtype=fp32"]);
const FUSED: When = Shows(&["fused: true"]);
const PAGED: When = Shows(&["AdamW8bit"]);
const STEPS_IN_BACKWARD: When = Shows(&["optimizer_in_bwd: true", "optimizer_in_bwd=true"]);
