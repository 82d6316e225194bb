//! DeepSpeed.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("deepspeed", Layer::Library, Json)
    .paths(&["deepspeed/"])
    .prints(&["zero_optimization", "--deepspeed ", "DeepSpeed info"])
    .options(&[
        number(Key::Batch, "train_micro_batch_size_per_gpu").when(WITHOUT_TRAINER),
        switch(Key::Bf16, "bf16").on(ENABLED).when(WITHOUT_TRAINER),
        switch(Key::Fp16, "fp16").on(ENABLED).when(WITHOUT_TRAINER),
        switch(Key::Offload, "offload_optimizer")
            .on(r#"{"device": "cpu"}"#)
            .off(r#"{"device": "none"}"#),
        code(
            Key::Offload,
            Word("nvme"),
            r#""offload_optimizer": {"device": "nvme", "nvme_path": "/path/on/nvme"}"#,
        ),
        code(Key::Sharded, On, r#""zero_optimization": {"stage": 3}"#),
    ]);

const ENABLED: &str = r#"{"enabled": true}"#;
/// The trainer fills these in from its own arguments.
const WITHOUT_TRAINER: &[When] = &[Not(&With(&super::trainer::TOOL))];
