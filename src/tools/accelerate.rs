//! Accelerate's launcher and its `Accelerator`.

use super::When;
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("accelerate", "Accelerate", Layer::Library, &[Flags])
    .goes_in("accelerate launch")
    .checked(&[Pip("accelerate", "1.16.0")])
    .paths(&["accelerate/"])
    .prints(&["accelerate launch", "accelerate.commands.launch"])
    .package("accelerate")
    .traits(&[HasCommonTitle, Launches])
    .commands(&["accelerate launch "])
    .options(&[
        set(on(Key::Bf16), "mixed_precision", "bf16").when(&[LAUNCHED]),
        set(on(Key::Fp16), "mixed_precision", "fp16").when(&[LAUNCHED]),
        set(on(Key::Bf16), "mixed_precision", "bf16").written(ACCELERATOR).when(IN_CODE),
        set(on(Key::Fp16), "mixed_precision", "fp16").written(ACCELERATOR).when(IN_CODE),
        set(on(Key::Sharded), "zero_stage", "3").when(&[LAUNCHED, ZERO]),
        switch(Key::Sharded, "use_fsdp")
            .needs(&[("fsdp_auto_wrap_policy", "SIZE_BASED_WRAP")])
            .when(&[LAUNCHED, Not(&super::trainer::ZERO), Not(&ZERO)])
            .besides("in place of --multi_gpu", "用它代替 --multi_gpu"),
        set(on(Key::Offload), "offload_optimizer_device", "cpu").when(&[LAUNCHED, ZERO]),
        set(For(CpuOffload), "offload_param_device", "cpu")
            .needs(&[("zero_stage", "3")])
            .when(&[LAUNCHED, ZERO]),
        set(on(Key::Offload), "fsdp_offload_params", "true")
            .default("false")
            .written(ValuedFlags)
            .when(&[LAUNCHED, FSDP]),
        set(on(Key::Offload), "offload_optimizer_device", "cpu")
            .needs(&[("use_deepspeed", "true"), ("zero_stage", "2")])
            .when(&[LAUNCHED, Has(Clue::UnderTraining), Not(&super::trainer::ZERO), Not(&FSDP)])
            .besides(
                "needs deepspeed, and no --multi_gpu",
                "需安装 deepspeed，且不能带 --multi_gpu",
            ),
        set(For(DisableOffload), "offload_optimizer_device", "none").when(&[
            LAUNCHED,
            ZERO,
            Uses(Key::Offload),
        ]),
        set(on(Key::Checkpointing), "fsdp_activation_checkpointing", "true")
            .default("false")
            .written(ValuedFlags)
            .when(&[LAUNCHED, FSDP]),
        set(For(LowMemoryLoad), "zero3_init_flag", "true")
            .written(ValuedFlags)
            .when(&[LAUNCHED, Shows(&["zero3_init_flag false"])]),
    ]);

/// DeepSpeed is set up by Accelerate's options, and has no file of its own.
pub(super) const ZERO: When = Not(&Either(&[
    Not(&Shows(&[
        "--use_deepspeed",
        "offload_optimizer_device",
        "distributed_type: DEEPSPEED",
        "accelerate_configs/zero",
        "accelerate_configs/deepspeed_zero",
    ])),
    Shows(&["deepspeed_config_file"]),
]));
pub(super) const FSDP: When = Either(&[
    Shows(&["--use_fsdp", "distributed_type: FSDP"]),
    Under(&["torch/distributed/fsdp/"]),
]);

const LAUNCHED: When = Either(&[Shows(&["accelerate launch"]), Under(&["accelerate/commands/"])]);
const ACCELERATOR: Syntax = Call("Accelerator");
const IN_CODE: &[When] =
    &[Not(&LAUNCHED), Either(&[Under(&["accelerate/accelerator.py"]), Shows(&["Accelerator("])])];
