//! Ostris's trainer of diffusion models.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("ai-toolkit", "AI Toolkit", Layer::Application, &[Yaml])
    .checked(&[Git("ostris/ai-toolkit", "27a03a9")])
    .goes_in("config > process")
    .paths(&["process/BaseSDTrainProcess.py", "sd_trainer/SDTrainer.py", "jobs/ExtensionJob.py"])
    .prints(&["ostris/ai-toolkit", "Ostris AI Toolkit", "OOM during training step, skipping batch"])
    .role(Role::Trains)
    .traits(&[Diffuses, HasOwnLoop, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "train.batch_size").default("1"),
        number(Key::Accumulation, "train.gradient_accumulation").default("1").note(
            "with no gradient_accumulation_steps",
            "不要同时设置 gradient_accumulation_steps",
        ),
        switch(Key::Checkpointing, "train.gradient_checkpointing").default("true"),
        number(Key::Resolution, "resolution")
            .note("in each of the datasets", "在每个 datasets 条目里"),
        switch(Key::Quantized, "model.quantize"),
        set(For(CpuOffload), "model.low_vram", "true").default("false"),
        set(For(CpuOffload), "train.cache_text_embeddings", "true").default("false").action(
            "encode the captions once, and unload the encoder",
            "预先编码文本，然后卸载文本编码器",
        ),
        set(For(CpuOffload), "model.layer_offloading", "true")
            .default("false")
            .note("not every model has it", "并非所有模型都支持"),
        set(For(LighterOptimizer), "train.optimizer", "adamw8bit")
            .when(&[Not(&Shows(&["adamw8bit", "adafactor"]))]),
    ]);
