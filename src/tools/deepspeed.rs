use super::When;
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("deepspeed", "DeepSpeed", Layer::Library, &[Json])
    .goes_in("ds_config.json")
    .checked(&[Pip("deepspeed", "0.20.4"), Pip("deepspeed", "0.16.5")])
    .paths(&["deepspeed/"])
    .prints(&[
        "zero_optimization",
        "--deepspeed ",
        "DeepSpeed info",
        "train_micro_batch_size_per_gpu",
        "DeepSpeedCPUAdam",
    ])
    .package("deepspeed")
    .commands(&["deepspeed "])
    .traits(&[MostlyTrains, HasOwnFile, Launches])
    .traits_when(&[(RunsZero, Either(&[Under(&["deepspeed/runtime/"]), Is(Kind::Foreseen)]))])
    .called(&["ZeRO-2", "ZeRO-3"])
    .options(&[
        number(Key::Batch, "train_micro_batch_size_per_gpu").when(WITHOUT_TRAINER),
        number(Key::Accumulation, "gradient_accumulation_steps").when(WITHOUT_TRAINER),
        switch(Key::Bf16, "bf16").on(ENABLED).when(WITHOUT_TRAINER),
        switch(Key::Fp16, "fp16").on(ENABLED).when(WITHOUT_TRAINER),
        set(on(Key::Sharded), STAGE, "3").when(&[HAS_FILE, Not(&STAGE_3)]),
        // Adapters have little optimizer state, and a model that is loading has none.
        set(For(CpuOffload), PARAMETERS, IN_RAM)
            .needs(&[(STAGE, "3")])
            .when(&[HAS_FILE, Either(&[Uses(Key::Lora), In(Phase::Load)]), Not(&PARAMETERS_IN_RAM)])
            .action("keep the weights in RAM", "把权重放到内存"),
        switch(Key::Offload, OPTIMIZER)
            .part()
            .anywhere()
            .on(IN_RAM)
            .when(&[HAS_FILE, With(&super::trainer::TOOL)]),
        switch(Key::Offload, OPTIMIZER)
            .on(IN_RAM)
            .when(&[HAS_FILE, Not(&With(&super::trainer::TOOL))])
            .note(
                "an optimizer made in code must be DeepSpeedCPUAdam",
                "代码中创建的优化器须为 DeepSpeedCPUAdam",
            ),
        set(For(CpuOffload), PARAMETERS, IN_RAM)
            .needs(&[(STAGE, "3")])
            .when(&[HAS_FILE, Uses(Key::Offload), Not(&PARAMETERS_IN_RAM)])
            .action("keep the weights in RAM too", "把权重也放到内存"),
        set(Unpin, "zero_optimization.offload_optimizer.pin_memory", "false").when(&[
            HAS_FILE,
            Uses(Key::Offload),
            Either(&[Is(Kind::Pinned), Shows(&[r#""pin_memory": true"#, "pin_memory=True"])]),
        ]),
        set(OffloadToDisk, OPTIMIZER, r#"{"device": "nvme", "nvme_path": "/path/on/nvme"}"#)
            .needs(&[(STAGE, "3")])
            .when(&[HAS_FILE]),
        set(For(DisableOffload), OPTIMIZER, r#"{"device": "none"}"#)
            .when(&[HAS_FILE, Uses(Key::Offload)]),
        lower(UpdateInPlace, "zero_optimization.sub_group_size")
            .default("1000000000")
            .when(&[HAS_FILE, STAGE_3])
            .action("update fewer weights at a time", "每次更新更少的权重"),
        lower(For(ReduceWorkspace), "zero_optimization.stage3_max_live_parameters")
            .default("1000000000")
            .when(&[HAS_FILE, STAGE_3])
            .action("hold fewer gathered weights at a time", "减少同时聚合的权重")
            .cost(Cost::Slower),
        lower(For(ReduceWorkspace), "zero_optimization.reduce_bucket_size")
            .default("500000000")
            .when(&[HAS_FILE, Not(&Shows(&[r#""reduce_bucket_size": "auto""#]))])
            .action("exchange gradients in smaller buckets", "用更小的桶交换梯度")
            .cost(Cost::Slower),
        switch(Key::Offload, "offload_param").written(Python).part().anywhere(),
        number(Key::ZeroStage, "stage").written(Python).also(&["zero_stage"]).anywhere(),
        sign(Key::Offload, On, "DeepSpeedCPUAdam"),
        sign(Key::Offload, On, "OffloadOptimizerConfig(device='cpu'"),
        sign(Key::Offload, On, "OffloadParamConfig(device='cpu'"),
        sign(Key::Offload, On, "OffloadDeviceEnum.cpu"),
        sign(Key::Offload, On, "cpu_adam op"),
        sign(Key::Offload, On, "_offload.json"),
        sign(Key::ZeroStage, Number(3.0), "zero3"),
        sign(Key::ZeroStage, Number(2.0), "zero2"),
        sign(Key::ZeroStage, Number(3.0), "ZeRO stage 3"),
    ]);

const STAGE: &str = "zero_optimization.stage";
const OPTIMIZER: &str = "zero_optimization.offload_optimizer";
const PARAMETERS: &str = "zero_optimization.offload_param";
const ENABLED: &str = r#"{"enabled": true}"#;
const IN_RAM: &str = r#"{"device": "cpu"}"#;

const STAGE_3: When = Either(&[
    Under(&["zero/stage3.py", "zero/partition_parameters.py", "zero/parameter_offload.py"]),
    Shows(&[r#""stage": 3"#, "'stage': 3", "ZeRO stage 3"]),
]);
const PARAMETERS_IN_RAM: When = Shows(&[
    r#""offload_param": {"device": "cpu""#,
    "'offload_param': {'device': 'cpu'",
    "OffloadParamConfig(device='cpu'",
    "OffloadParamConfig(device=<OffloadDeviceEnum.cpu",
    "3_offload",
]);
/// Accelerate and Lightning can write the configuration from their own options.
const HAS_FILE: When = Either(&[
    Shows(&[r#""zero_optimization""#]),
    Not(&Either(&[super::accelerate::ZERO, With(&super::lightning::TOOL)])),
]);
/// A trainer fills these in from its own arguments.
const WITHOUT_TRAINER: &[When] = &[
    Not(&With(&super::trainer::TOOL)),
    Not(&With(&super::lightning::TOOL)),
    Not(&Under(&["accelerate/"])),
];
