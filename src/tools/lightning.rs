use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("lightning", Layer::Library, Python)
    .paths(&["lightning/"])
    .prints(&["pytorch_lightning", "Sanity Checking"])
    .traits(&[TurnsOffGradients])
    .options(&[
        turn_on(Key::Bf16, r#"Trainer(precision="bf16-mixed")"#),
        turn_on(Key::Fp16, r#"Trainer(precision="16-mixed")"#),
        turn_on(Key::Sharded, r#"Trainer(strategy="fsdp")"#),
        turn_on(Key::Offload, r#"Trainer(strategy="deepspeed_stage_2_offload")"#),
        number(Key::Accumulation, "accumulate_grad_batches").anywhere(),
        sign(Key::MixedPrecision, On, "Automatic Mixed Precision (AMP)"),
    ]);
