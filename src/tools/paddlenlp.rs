use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("paddlenlp", "PaddleNLP", Layer::Library, &[ValuedFlags, Json, Keywords])
        .checked(&[Pip("paddlenlp", "3.0.0b4"), Pip("paddlenlp", "2.8.1")])
        .package("paddlenlp")
        .paths(&["paddlenlp/"])
        .prints(&["paddlenlp"])
        .traits(&[ReadsText])
        .options(OPTIONS);

const OPTIONS: &[Row] = &[
    number(Key::Batch, "batch_size").written(Call("Taskflow")).when(&[TASKFLOW]),
    number(Key::EvalBatch, "per_device_eval_batch_size").default("8").when(TRAINS),
    number(Key::Batch, "per_device_train_batch_size").default("8").when(TRAINS),
    number(Key::Accumulation, "gradient_accumulation_steps").default("1").when(TRAINS),
    number(Key::Workers, "dataloader_num_workers").default("0").when(TRAINS),
    number(Key::SeqLen, "max_seq_length").when(&[Shows(&["max_seq_length"]), Not(&LLM)]),
    number(Key::SeqLen, "max_length").default("2048").when(&[LLM]),
    switch(Key::Bf16, "bf16").default("false").when(TRAINS),
    switch(Key::Fp16, "fp16").default("false").when(TRAINS),
    set(For(SmallerDtype), "fp16_opt_level", "O2")
        .default("O1")
        .when(&[TRAINER, Either(&[Uses(Key::Bf16), Uses(Key::Fp16)])]),
    switch(Key::Checkpointing, "recompute").default("false").when(TRAINS),
    set(on(Key::Sharded), "sharding", "stage3").when(TRAINS),
    set(on(Key::Offload), "sharding", "stage3 offload").when(&[TRAINER, ManyDevices]),
    set(For(OffloadPredictions), "eval_accumulation_steps", "1").when(TRAINS),
    switch(Key::Lora, "lora").default("false").when(&[LLM]),
    switch(Key::Quantized, "weight_quantize_algo")
        .on("nf4")
        .needs(&[("lora", "true")])
        .when(&[LLM]),
    set(For(EfficientAttention), "use_flash_attention", "true").default("false").when(&[LLM]),
    set(ChunkLoss, "use_fused_linear_cross_entropy", "true")
        .default("false")
        .when(&[LLM, Since(Version(3, 0))]),
    set(For(LighterOptimizer), "optim", "adamw_mini")
        .default("adamw")
        .when(&[TRAINER, SurelySince(Version(3, 0))]),
    // Its trainer borrows the names of Transformers', but lacks these.
    refuse(ChunkLoss, "its trainer has no option for that", "它的 Trainer 没有这个选项"),
    refuse(For(LighterOptimizer), "its trainer has no Adafactor", "它的 Trainer 不支持 Adafactor")
        .when(TRAINS),
    refuse(UpdateInPlace, "its trainer has no option for that", "它的 Trainer 没有这个选项"),
    refuse(on(Key::Offload), "it offloads only when sharded", "它只在分片时才能卸载").when(TRAINS),
];

const TASKFLOW: When = Shows(&["Taskflow"]);
const TRAINER: When = Either(&[
    Under(&["paddlenlp/trainer/"]),
    Shows(&["per_device_train_batch_size", "run_pretrain.py"]),
    LLM,
]);
const TRAINS: &[When] = &[TRAINER];
/// Its script for tuning language models.
const LLM: When = Shows(&["run_finetune.py", "paddlenlp/trl/", "weight_quantize_algo"]);
