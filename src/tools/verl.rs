use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("verl", "verl", Layer::Application, &[Overrides(""), Yaml])
    .checked(&[Pip("verl", "0.9.1"), Pip("verl", "0.4.1")])
    .package("verl")
    .paths(&["/verl/"])
    .prints(&["actor_rollout_ref", "verl.trainer", "verl.single_controller", "ppo_micro_batch"])
    .traits(&[RunsEngine, DerivesAccumulation, ReadsText, TurnsOffGradients, KeepsNoLosses])
    .traits_when(&[(BatchesByTokens, DYNAMIC)])
    .options(OPTIONS);

const OPTIONS: &[Row] = &[
    lower(For(ReduceBatch), "data.max_token_len_per_gpu")
        .default("8192")
        .when(&[SFT, Not(&Shows(&["fsdp_sft_trainer"]))]),
    number(Key::Batch, "data.micro_batch_size_per_gpu").default("4").when(&[SFT]),
    number(Key::SeqLen, "data.max_length").default("1024").when(&[SFT]),
    // Each pass has a batch of its own, counted in tokens when batches are dynamic.
    lower(For(ReduceBatch), "critic.ppo_max_token_len_per_gpu")
        .default("32768")
        .when(&[DYNAMIC, CRITIC]),
    lower(For(ReduceBatch), "actor_rollout_ref.actor.ppo_max_token_len_per_gpu")
        .default("16384")
        .when(&[RL, DYNAMIC])
        .note("no less than a prompt and its response", "不能小于提示加回复的长度"),
    number(Key::Batch, "critic.ppo_micro_batch_size_per_gpu").when(&[CRITIC, Not(&DYNAMIC)]),
    number(Key::Batch, "actor_rollout_ref.ref.log_prob_micro_batch_size_per_gpu").when(&[
        REFERENCE,
        Not(&DYNAMIC),
        Not(&TOTAL_LOG_PROB),
    ]),
    number(Key::Batch, "actor_rollout_ref.rollout.log_prob_micro_batch_size_per_gpu").when(&[
        LOG_PROB,
        Not(&DYNAMIC),
        Not(&TOTAL_LOG_PROB),
    ]),
    // These older names count all devices, and cannot be given with the newer.
    lower(For(ReduceBatch), "actor_rollout_ref.ref.log_prob_micro_batch_size")
        .when(&[REFERENCE, TOTAL_LOG_PROB]),
    lower(For(ReduceBatch), "actor_rollout_ref.rollout.log_prob_micro_batch_size")
        .when(&[LOG_PROB, TOTAL_LOG_PROB]),
    lower(For(ReduceBatch), "actor_rollout_ref.actor.ppo_micro_batch_size").when(&[TOTAL]),
    number(Key::Batch, "actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu").when(&[
        RL,
        Not(&DYNAMIC),
        Not(&TOTAL),
    ]),
    number(Key::SeqLen, "data.max_response_length").default("512").when(&[RL]),
    number(Key::Fraction, "actor_rollout_ref.rollout.gpu_memory_utilization")
        .default("0.5")
        .when(&[RL]),
    number(Key::Concurrency, "actor_rollout_ref.rollout.max_num_seqs").when(&[RL]),
    number(Key::PrefillTokens, "actor_rollout_ref.rollout.max_num_batched_tokens")
        .default("8192")
        .when(&[RL]),
    number(Key::Context, "actor_rollout_ref.rollout.max_model_len").when(&[RL]),
    switch(Key::Eager, "actor_rollout_ref.rollout.enforce_eager").when(&[RL]),
    raise(For(ShardModel), "actor_rollout_ref.rollout.tensor_model_parallel_size")
        .default("2")
        .when(&[RL, Job(Role::Serves)]),
    switch(Key::Offload, "actor_rollout_ref.actor.megatron.optimizer_offload")
        .off("false")
        .when(&[RL, MEGATRON]),
    switch(Key::Offload, "actor_rollout_ref.actor.fsdp_config.optimizer_offload")
        .off("false")
        .default("false")
        .when(FSDP)
        .part()
        .anywhere(),
    set(For(CpuOffload), "actor_rollout_ref.actor.fsdp_config.param_offload", "true")
        .default("false")
        .when(FSDP),
    switch(Key::Checkpointing, "actor_rollout_ref.model.enable_gradient_checkpointing")
        .default("true")
        .when(FSDP),
    set(OffloadActivations, "actor_rollout_ref.model.enable_activation_offload", "true")
        .default("false")
        .when(FSDP)
        .action("keep activations in RAM", "把激活值放到内存里"),
    switch(Key::Lora, "actor_rollout_ref.model.lora_rank")
        .on("32")
        .default("0")
        .needs(&[("actor_rollout_ref.rollout.load_format", "safetensors")])
        .when(FSDP),
    set(ChunkLoss, "actor_rollout_ref.model.use_fused_kernels", "true")
        .default("false")
        .when(&[RL]),
    set(ChunkLoss, "actor_rollout_ref.actor.entropy_from_logits_with_chunking", "true")
        .default("false")
        .when(&[RL, Under(&["entropy_from_logits"])]),
    number(Key::Workers, "data.dataloader_num_workers")
        .default("8")
        .when(&[RL, Since(Version(0, 5))]),
];

const SFT: When = Shows(&["sft_trainer"]);
const RL: When = Not(&SFT);
const MEGATRON: When = Either(&[Under(&["megatron"]), Shows(&["actor.megatron."])]);
const FSDP: &[When] = &[RL, Not(&MEGATRON)];
const DYNAMIC: When =
    Shows(&["use_dynamic_bsz=True", "use_dynamic_bsz: True", "use_dynamic_bsz': True"]);
const CRITIC: When = Under(&["update_critic", "compute_values"]);
const REFERENCE: When = Under(&["compute_ref_log_prob"]);
const LOG_PROB: When = Under(&["compute_log_prob", "compute_old_log_prob"]);
const TOTAL: When = Shows(&["ppo_micro_batch_size="]);
const TOTAL_LOG_PROB: When = Shows(&["log_prob_micro_batch_size="]);
