//! The fine-tuning script of llama-cookbook, once llama-recipes.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("llama-cookbook", "llama-cookbook", Layer::Application, &[Flags])
        .checked(&[Pip("llama-cookbook", "0.0.5.post1")])
        .paths(&["llama_cookbook/finetuning.py", "llama_recipes/finetuning.py"])
        .prints(&["llama_cookbook.finetuning", "llama_recipes.finetuning", "--batch_size_training"])
        .role(Role::Trains)
        .traits(&[ReadsText, TurnsOffGradients, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "batch_size_training").default("4"),
            number(Key::EvalBatch, "val_batch_size").default("1"),
            number(Key::Accumulation, "gradient_accumulation_steps").default("1"),
            number(Key::SeqLen, "context_length").default("4096"),
            switch(Key::Lora, "use_peft").default("false"),
            set(on(Key::Quantized), "quantization", "4bit").needs(&[("use_peft", "true")]),
            switch(Key::Sharded, "enable_fsdp")
                .default("false")
                .besides("start it with torchrun", "需用 torchrun 启动"),
            switch(Key::Offload, "fsdp_config.fsdp_cpu_offload")
                .default("false")
                .when(&[Uses(Key::Sharded)]),
            set(For(LowMemoryLoad), "low_cpu_fsdp", "true")
                .default("false")
                .when(&[Uses(Key::Sharded)]),
        ]);
