use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("llm-compressor", "LLM Compressor", Layer::Library, &[Call("oneshot")])
        .checked(&[Pip("llmcompressor", "0.15.0")])
        .package("llmcompressor")
        .paths(&["llmcompressor/"])
        .prints(&["from llmcompressor", "Sequential pipeline ran out of memory", "GPTQModifier"])
        .traits(&[ReadsText, TurnsOffGradients])
        .options(&[
            number(Key::SeqLen, "max_seq_length").on("2048"),
            lower(For(ReduceBatch), "num_calibration_samples")
                .default("512")
                .action("calibrate on fewer samples", "减少校准样本数")
                .cost(Cost::ChangesResults),
            set(For(CpuOffload), "sequential_targets", r#"["Linear"]"#)
                .action(
                    "put one linear layer on the device at a time",
                    "每次只把一个线性层放到显卡上",
                )
                .note("for a model without experts", "适用于非 MoE 模型"),
        ]);
