//! The file that `accelerate config` writes, whose keys stand in sections.

use super::accelerate::{FSDP, ZERO};
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("accelerate.config", "Accelerate", Layer::Library, &[Yaml])
    .goes_in("accelerate config")
    .checked(&[Pip("accelerate", "1.16.0")])
    .package("accelerate")
    .prints(&["compute_environment: LOCAL_MACHINE", "downcast_bf16:", "accelerate_configs/"])
    .traits(&[HasCommonTitle, HasOwnFile])
    .options(&[
        set(on(Key::Sharded), "deepspeed_config.zero_stage", "3").when(&[ZERO]),
        set(on(Key::Offload), "deepspeed_config.offload_optimizer_device", "cpu").when(&[ZERO]),
        set(For(CpuOffload), "deepspeed_config.offload_param_device", "cpu")
            .needs(&[("deepspeed_config.zero_stage", "3")])
            .when(&[ZERO]),
        set(For(DisableOffload), "deepspeed_config.offload_optimizer_device", "none")
            .when(&[ZERO, Uses(Key::Offload)]),
        set(For(DisableOffload), "deepspeed_config.offload_param_device", "none")
            .when(&[ZERO, Uses(Key::Offload)]),
        set(For(LowMemoryLoad), "deepspeed_config.zero3_init_flag", "true")
            .when(&[ZERO, Shows(&["zero_stage: 3"])]),
        set(For(ShardModel), "fsdp_config.fsdp_auto_wrap_policy", "TRANSFORMER_BASED_WRAP")
            .when(&[FSDP, Shows(&["fsdp_auto_wrap_policy: NO_WRAP"])])
            .action(
                "gather one block at a time, not the whole model",
                "每次只聚合一个块而非整个模型",
            ),
        set(For(ShardModel), "fsdp_config.fsdp_sharding_strategy", "FULL_SHARD")
            .when(&[FSDP, Shows(&["sharding_strategy: SHARD_GRAD_OP", "strategy: NO_SHARD"])]),
        set(For(ShardModel), "fsdp_config.fsdp_reshard_after_forward", "true")
            .when(&[FSDP, Shows(&["fsdp_reshard_after_forward: false"])]),
        set(For(ShardModel), "fsdp_config.fsdp_state_dict_type", "SHARDED_STATE_DICT")
            .when(&[FSDP, In(Phase::Save)])
            .action("save each device's share of the weights apart", "各卡分别保存自己的权重分片"),
        set(on(Key::Offload), "fsdp_config.fsdp_offload_params", "true")
            .default("false")
            .when(&[FSDP]),
        set(For(DisableOffload), "fsdp_config.fsdp_offload_params", "false")
            .default("false")
            .when(&[FSDP]),
        set(on(Key::Checkpointing), "fsdp_config.fsdp_activation_checkpointing", "true")
            .default("false")
            .when(&[FSDP]),
        set(For(LowMemoryLoad), "fsdp_config.fsdp_cpu_ram_efficient_loading", "true")
            .default("true")
            .needs(&[("fsdp_config.fsdp_sync_module_states", "true")])
            .when(&[FSDP]),
        sign(Key::Sharded, On, "distributed_type: FSDP"),
        sign(Key::Offload, On, "fsdp_offload_params: true"),
    ]);
