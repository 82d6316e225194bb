use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("megatron", "Megatron-LM", Layer::Application, &[Flags])
    .checked(&[Git("NVIDIA/Megatron-LM", "d98e8a6"), Git("NVIDIA/Megatron-LM", "core_v0.12.0")])
    .package("megatron-core")
    .paths(&["megatron/"])
    .prints(&["tensor_model_parallel_size .", "pretrain_gpt.py"])
    .traits(&[
        MostlyTrains,
        ShardsState,
        DerivesAccumulation,
        PrintsOtherNames,
        TurnsOffGradients,
        KeepsNoLosses,
    ])
    .options(OPTIONS);

const OPTIONS: &[Row] = &[
    number(Key::Batch, "micro-batch-size"),
    number(Key::SeqLen, "seq-length"),
    number(Key::Workers, "num-workers").default("2"),
    switch(Key::Bf16, "bf16"),
    switch(Key::Fp16, "fp16"),
    // `--recompute-activations` covers only the core of attention, and overrides this.
    switch(Key::Checkpointing, "recompute-granularity")
        .on("full")
        .off("selective")
        .needs(RECOMPUTE)
        .when(&[SELECTIVE])
        .besides("remove --recompute-activations", "并删去 --recompute-activations"),
    switch(Key::Checkpointing, "recompute-granularity")
        .on("full")
        .off("selective")
        .needs(RECOMPUTE)
        .when(&[Not(&SELECTIVE)]),
    set(For(ShardModel), "use-distributed-optimizer", "true")
        .default("false")
        .when(&[ManyDevices, Either(&[In(Phase::Optimizer), Has(Clue::InOptimizerSetup)])])
        .action("split the optimizer's state across replicas", "把优化器状态分摊到各个副本上"),
    raise(For(ShardModel), "tensor-model-parallel-size").default("1"),
    raise(For(ShardModel), "pipeline-model-parallel-size").default("1"),
    switch(Key::Offload, "optimizer-cpu-offload").default("false").needs(&[DISTRIBUTED, AWARE]),
    remove(For(DisableOffload), "optimizer-cpu-offload"),
    set(Unpin, "no-pin-cpu-params", "true")
        .needs(&[("no-pin-cpu-grads", "true")])
        .when(&[Uses(Key::Offload)]),
    set(For(LighterOptimizer), "exp-avg-dtype", "bf16")
        .default("fp32")
        .needs(&[("exp-avg-sq-dtype", "bf16"), DISTRIBUTED, AWARE])
        .action("keep Adam's moments in bf16", "用 bf16 保存 Adam 的动量")
        .note("needs Transformer Engine", "需要 Transformer Engine"),
    set(For(EfficientAttention), "use-flash-attn", "true").when(&[LEGACY]),
    set(For(EfficientAttention), "attention-backend", "flash")
        .default("auto")
        .when(&[Not(&LEGACY), Has(Clue::InScores)])
        .note("needs Transformer Engine", "需要 Transformer Engine"),
    refuse(
        ChunkLoss,
        "even its fused loss takes the whole logits",
        "它的融合损失也需要完整的 logits",
    ),
];

const DISTRIBUTED: (&str, &str) = ("use-distributed-optimizer", "true");
const AWARE: (&str, &str) = ("use-precision-aware-optimizer", "true");
const RECOMPUTE: &[(&str, &str)] =
    &[("recompute-method", "uniform"), ("recompute-num-layers", "1")];
const SELECTIVE: When = Shows(&["--recompute-activations"]);
const LEGACY: When = Under(&["megatron/legacy/model/", "megatron/model/"]);
