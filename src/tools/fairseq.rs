use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("fairseq", "fairseq", Layer::Application, &[Flags])
    .checked(&[Pip("fairseq", "0.12.2")])
    .package("fairseq")
    // Many programs borrow only its models, and take none of these options.
    .paths(&["fairseq_cli/", "fairseq/trainer.py"])
    .prints(&[
        "fairseq_cli",
        "fairseq.trainer",
        "fairseq-train",
        "fairseq-hydra-train",
        "fairseq-generate",
        "fairseq-interactive",
        "attempting to recover from OOM in forward/backward pass",
    ])
    .commands(&["fairseq-train ", "fairseq-hydra-train ", "fairseq-generate "])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(OPTIONS);

const OPTIONS: &[Row] = &[
    lower(For(ReduceBatch), "max-tokens").when(&[FLAGS, BY_TOKENS, NAMES_TOKENS, GENERATES]),
    lower(For(ReduceBatch), "max-tokens")
        .when(&[FLAGS, BY_TOKENS, NAMES_TOKENS, Not(&GENERATES)])
        .note("double --update-freq to keep the batch", "把 --update-freq 加倍可保持总批量"),
    number(Key::Batch, "batch-size").also(&["max_sentences"]).when(&[FLAGS]),
    number(Key::Accumulation, "update-freq").default("1").when(TRAINS),
    lower(For(ReduceBatch), "beam")
        .default("5")
        .when(&[FLAGS, GENERATES])
        .action("search with a narrower beam", "减小束搜索的宽度")
        .cost(Cost::ChangesResults),
    number(Key::SeqLen, "tokens-per-sample")
        .default("1024")
        .when(&[FLAGS, Shows(&["language_modeling", "tokens_per_sample"])]),
    // Its `--bf16` is for TPUs.
    refuse(any(Key::Bf16), "its bf16 is for TPUs", "它的 bf16 只用于 TPU"),
    switch(Key::Fp16, "fp16").default("false").when(&[FLAGS]),
    set(For(MixedPrecision), "fp16", "true").default("false").when(&[FLAGS]),
    set(For(LighterOptimizer), "memory-efficient-fp16", "true")
        .default("false")
        .when(TRAINS)
        .action("keep no fp32 copy of the weights", "不保留权重的 fp32 副本"),
    switch(Key::Checkpointing, "checkpoint-activations").default("false").when(&[
        FLAGS,
        Not(&GENERATES),
        Shows(&["transformer"]),
    ]),
    set(on(Key::Sharded), "ddp-backend", "fully_sharded")
        .default("pytorch_ddp")
        .when(TRAINS)
        .note("needs fairscale", "需要安装 fairscale"),
    switch(Key::Offload, "cpu-offload")
        .default("false")
        .needs(&[("ddp-backend", "fully_sharded"), ("fp16", "true"), ("optimizer", "cpu_adam")])
        .when(TRAINS)
        .note("needs fairscale and deepspeed", "需要安装 fairscale 和 deepspeed"),
    remove(For(DisableOffload), "cpu-offload").when(TRAINS),
    number(Key::Workers, "num-workers").default("1").when(&[FLAGS]),
    lower(For(ReduceBatch), "dataset.max_tokens").written(OVERRIDE).when(&[
        HYDRA,
        BY_TOKENS,
        NAMES_TOKENS,
    ]),
    number(Key::Batch, "dataset.batch_size").written(OVERRIDE).when(&[HYDRA]),
    switch(Key::Fp16, "common.fp16").written(OVERRIDE).when(&[HYDRA]),
    number(Key::Workers, "dataset.num_workers").written(OVERRIDE).when(&[HYDRA]),
];

const OVERRIDE: Syntax = Overrides("");
const HYDRA: When = Shows(&["hydra_train"]);
const FLAGS: When = Not(&HYDRA);
const GENERATES: When =
    Shows(&["fairseq-generate", "fairseq-interactive", "cli/generate.py", "cli/interactive.py"]);
const TRAINS: &[When] = &[FLAGS, Not(&GENERATES)];
const BY_TOKENS: When =
    Not(&Shows(&["'max_tokens': None", "max_tokens=None", "max tokens per device = None"]));
/// A batch is counted in tokens unless the log shows only a count of sentences.
const NAMES_TOKENS: When =
    Either(&[Shows(&["max_tokens"]), Not(&Shows(&["batch_size", "max_sentences"]))]);
