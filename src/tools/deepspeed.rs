use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("deepspeed", Layer::Library, Json)
    .paths(&["deepspeed/"])
    .prints(&["zero_optimization", "--deepspeed ", "DeepSpeed info"])
    .package("DeepSpeed", "deepspeed")
    .commands(&["deepspeed "])
    .options(&[
        number(Key::Batch, "train_micro_batch_size_per_gpu").when(WITHOUT_TRAINER),
        switch(Key::Bf16, "bf16").on(ENABLED).when(WITHOUT_TRAINER),
        switch(Key::Fp16, "fp16").on(ENABLED).when(WITHOUT_TRAINER),
        switch(Key::Offload, "offload_optimizer")
            .part()
            .anywhere()
            .on(r#"{"device": "cpu"}"#)
            .off(r#"{"device": "none"}"#),
        sets(
            Key::Offload,
            Word("nvme"),
            r#""offload_optimizer": {"device": "nvme", "nvme_path": "/path/on/nvme"}"#,
        ),
        turn_on(Key::Sharded, r#""zero_optimization": {"stage": 3}"#),
        switch(Key::Offload, "offload_param").written(Python).part().anywhere(),
        number(Key::ZeroStage, "stage").also(&["zero_stage"]).anywhere(),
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

const ENABLED: &str = r#"{"enabled": true}"#;
/// The trainer fills these in from its own arguments.
const WITHOUT_TRAINER: &[When] = &[Not(&With(&super::trainer::TOOL))];
