use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("verl", Layer::Application, Keywords)
    .paths(&["/verl/"])
    .prints(&["actor_rollout_ref"])
    .traits(&[RunsEngine, DerivesAccumulation])
    .options(&[
        number(Key::Batch, "actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu"),
        number(Key::SeqLen, "data.max_response_length"),
        number(Key::Fraction, "actor_rollout_ref.rollout.gpu_memory_utilization"),
        switch(Key::Offload, "actor_rollout_ref.actor.fsdp_config.optimizer_offload")
            .when(UNLESS_SERVING)
            .part()
            .anywhere()
            .off("False"),
        switch(Key::Lora, "actor_rollout_ref.model.lora_rank").on("32"),
        snippet(Fix::Chunk, "actor_rollout_ref.model.use_fused_kernels=True"),
    ]);
