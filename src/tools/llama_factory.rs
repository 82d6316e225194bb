use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("llama-factory", Layer::Application, Yaml)
    .paths(&["llamafactory/"])
    .prints(&["llamafactory"])
    .options(&[
        number(Key::SeqLen, "cutoff_len").anywhere(),
        switch(Key::Quantized, "quantization_bit").anywhere().on("4"),
        switch(Key::Lora, "finetuning_type").off("full").anywhere().on("lora"),
        snippet(Fix::EfficientAttention, "flash_attn: fa2"),
        snippet(Fix::Chunk, "enable_liger_kernel: true"),
        snippet(Fix::StreamData, "streaming: true"),
        sign(Key::Attention, Word("flash_attention_2"), "Using FlashAttention"),
        sign(Key::Attention, Word("sdpa"), "Using torch SDPA"),
        sign(Key::Attention, Word("eager"), "Using vanilla attention"),
        sign(Key::Checkpointing, On, "Gradient checkpointing enabled"),
        sign(Key::Quantized, On, "Quantizing model to"),
        sign(Key::Lora, On, "Fine-tuning method: LoRA"),
        sign(Key::Lora, Off, "Fine-tuning method: Full"),
        sign(Key::ZeroStage, Number(3.0), "ds_z3"),
    ]);
