//! Transformers' `Trainer`.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("transformers.Trainer", Layer::Library, Keywords)
.paths(&["transformers/trainer"])
.prints(&["per_device_train_batch_size", "Instantaneous batch size", "TrainingArguments"])
.role(Role::Trains)
.traits(&[TurnsOffGradients, KeepsNoLosses, ReadsText])
.options(&[
        number(Key::EvalBatch, "per_device_eval_batch_size"),
        number(Key::Batch, "per_device_train_batch_size"),
        number(Key::Accumulation, "gradient_accumulation_steps"),
        number(Key::Workers, "dataloader_num_workers"),
        switch(Key::Bf16, "bf16"),
        switch(Key::Fp16, "fp16"),
        switch(Key::Checkpointing, "gradient_checkpointing"),
        switch(Key::Sharded, "fsdp").anywhere().on(r#""full_shard auto_wrap""#),
        turn_on(Key::Offload, r#"deepspeed={"zero_optimization": {"stage": 2, "offload_optimizer": {"device": "cpu"}}}"#),
        turn_off(Key::Foreach, r#"optim="adamw_torch_fused""#),
        snippet(Fix::LighterOptimizer, r#"optim="adafactor""#),
        snippet(Fix::Chunk, "use_liger_kernel=True"),
        snippet(Fix::OffloadPredictions, "Trainer(..., preprocess_logits_for_metrics=lambda logits, _: logits.argmax(-1))"),
        sign(Key::MixedPrecision, On, "half precision backend"),
]);
