//! PyTorch Lightning.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("lightning", Layer::Library, Python)
    .paths(&["lightning/"])
    .prints(&["pytorch_lightning", "Sanity Checking"])
    .traits(&[TurnsOffGradients])
    .options(&[
        code(Key::Bf16, On, r#"Trainer(precision="bf16-mixed")"#),
        code(Key::Fp16, On, r#"Trainer(precision="16-mixed")"#),
        code(Key::Sharded, On, r#"Trainer(strategy="fsdp")"#),
        code(Key::Offload, On, r#"Trainer(strategy="deepspeed_stage_2_offload")"#),
        number(Key::Accumulation, "accumulate_grad_batches").anywhere(),
        sign(Key::MixedPrecision, On, "Automatic Mixed Precision (AMP)"),
    ]);
