//! LLaMA-Factory.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("llama-factory", Layer::Application, Yaml)
    .paths(&["llamafactory/"])
    .prints(&["llamafactory"])
    .options(&[
        number(Key::SeqLen, "cutoff_len"),
        switch(Key::Quantized, "quantization_bit").on("4"),
        switch(Key::Lora, "finetuning_type").on("lora"),
        snippet(Fix::EfficientAttention, "flash_attn: fa2"),
        snippet(Fix::Chunk, "enable_liger_kernel: true"),
        snippet(Fix::StreamData, "streaming: true"),
    ]);
