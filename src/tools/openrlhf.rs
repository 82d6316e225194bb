use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("openrlhf", "OpenRLHF", Layer::Application, &[Flags])
    .checked(&[Pip("openrlhf", "0.11.2"), Pip("openrlhf", "0.9.10"), Pip("openrlhf", "0.8.5")])
    .package("openrlhf")
    .paths(&["openrlhf/"])
    .prints(&["openrlhf", "micro_rollout_batch_size", "colocate_all_models", "colocate_actor_ref"])
    .role(Role::Trains)
    .traits(&[DerivesAccumulation, ReadsText, TurnsOffGradients, KeepsNoLosses])
    .options(OPTIONS);

const OPTIONS: &[Row] = &[
    lower(For(ReduceBatch), "train_max_tokens_per_gpu").default("16192").when(&[FLAT, DYNAMIC]),
    number(Key::Batch, "micro_rollout_batch_size").default("8").when(&[FLAT, EXPERIENCE]),
    number(Key::Batch, "micro_train_batch_size").when(&[FLAT, Not(&DYNAMIC)]),
    number(Key::SeqLen, "generate_max_len").default("1024").when(&[FLAT, SPLIT_LENGTH]),
    number(Key::SeqLen, "max_len").when(&[FLAT, Not(&SPLIT_LENGTH)]),
    switch(Key::Checkpointing, "gradient_checkpointing").default("false").when(&[FLAT]),
    set(on(Key::Sharded), "zero_stage", "3").default("2").when(&[FLAT]),
    set(For(CpuOffload), "vllm_enable_sleep", "true")
        .needs(&[("deepspeed_enable_sleep", "true")])
        .when(&[FLAT, TAKES_TURNS])
        .action("let training and vLLM take turns on the GPU", "让训练和 vLLM 轮流使用显存"),
    switch(Key::Offload, "adam_offload").default("false").when(&[FLAT]),
    remove(For(DisableOffload), "adam_offload").when(&[FLAT]),
    remove(For(DisableOffload), "vllm_enable_sleep").when(&[FLAT]),
    switch(Key::Lora, "lora_rank").on("16").default("0").when(&[FLAT, Not(&PPO)]),
    switch(Key::Quantized, "load_in_4bit").needs(&[("lora_rank", "16")]).when(&[FLAT, Not(&PPO)]),
    set(For(EfficientAttention), "flash_attn", "true")
        .when(&[Either(&[Not(&Since(Version(0, 8))), Shows(&["flash_attn=False"])])]),
    number(Key::Fraction, "vllm_gpu_memory_utilization").default("0.95").when(&[FLAT, PPO]),
    switch(Key::Eager, "enforce_eager").default("false").when(&[FLAT, PPO]),
    raise(For(ShardModel), "vllm_tensor_parallel_size").default("1").when(&[FLAT, ENGINE]),
    // The same options, under their names in sections.
    lower(For(ReduceBatch), "train.max_tokens_per_gpu").default("16192").when(&[DOTTED, DYNAMIC]),
    number(Key::Batch, "rollout.micro_batch_size").default("1").when(&[DOTTED, EXPERIENCE]),
    number(Key::Batch, "train.micro_batch_size").when(&[DOTTED, Not(&DYNAMIC)]),
    number(Key::SeqLen, "data.max_len").when(&[DOTTED]),
    switch(Key::Checkpointing, "actor.gradient_checkpointing_enable").when(&[DOTTED, PPO]),
    switch(Key::Checkpointing, "model.gradient_checkpointing_enable").when(&[DOTTED, Not(&PPO)]),
    set(on(Key::Sharded), "ds.zero_stage", "3").default("2").when(&[DOTTED]),
    set(For(CpuOffload), "vllm.enable_sleep", "true")
        .needs(&[("ds.enable_sleep", "true")])
        .when(&[DOTTED, TAKES_TURNS])
        .action("let training and vLLM take turns on the GPU", "让训练和 vLLM 轮流使用显存"),
    switch(Key::Offload, "ds.adam_offload").default("false").when(&[DOTTED]),
    remove(For(DisableOffload), "ds.adam_offload").when(&[DOTTED]),
    // As a name, its last part would be read from every line that gives a process's rank.
    code(on(Key::Lora), "--ds.lora.rank 16").when(&[DOTTED, Not(&PPO), Not(&RANKED)]),
    switch(Key::Quantized, "ds.load_in_4bit").when(&[DOTTED, Not(&PPO), RANKED]),
    number(Key::Fraction, "vllm.gpu_memory_utilization").default("0.95").when(&[DOTTED, PPO]),
    switch(Key::Eager, "vllm.enforce_eager").default("false").when(&[DOTTED, PPO]),
    raise(For(ShardModel), "vllm.tensor_parallel_size").default("1").when(&[DOTTED, ENGINE]),
];

/// Its options moved into sections within 0.10.
const DOTTED: When = Either(&[
    SurelySince(Version(0, 11)),
    Shows(&["ds.zero_stage", "ds.param_dtype", "train.micro_batch_size", "train.batch_size"]),
]);
const FLAT: When = Not(&DOTTED);
const PPO: When = Shows(&["train_ppo", "trainer/ray/", "ppo_trainer", "vllm_num_engines", "vllm."]);
const ENGINE: When = Under(&["vllm/"]);
const EXPERIENCE: When = Under(&["experience_maker"]);
const DYNAMIC: When = Not(&Either(&[
    Not(&Shows(&["use_dynamic_batch", "train.dynamic_batch_enable"])),
    Shows(&["use_dynamic_batch=False"]),
]));
const TAKES_TURNS: When = Not(&Either(&[
    Not(&Shows(&["colocate_all_models", "train.colocate_all"])),
    Shows(&["colocate_all_models=False"]),
]));
const RANKED: When = Shows(&["ds.lora.rank"]);
/// Older releases limit the prompt and the response of a rollout apart.
const SPLIT_LENGTH: When =
    Either(&[Shows(&["generate_max_len"]), Not(&Either(&[Not(&PPO), SurelySince(Version(0, 9))]))]);
