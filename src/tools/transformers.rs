//! Transformers, without its trainer.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("transformers", Layer::Library, Python)
    .paths(&["/transformers/"])
    .prints(&["Loading checkpoint shards", "AutoModel"])
    .traits(&[ReadsText])
    .package("Transformers", "transformers")
    .options(&[
        number(Key::SeqLen, "max_length").written(Form(
            "tokenizer(..., truncation=True, ",
            "=",
            ")",
        )),
        code(Key::Dtype, "from_pretrained(..., torch_dtype=torch.{})"),
        turn_on(Key::Quantized, "quantization_config=BitsAndBytesConfig(load_in_4bit=True)"),
        code(Key::CacheDtype, r#"generate(..., cache_implementation="quantized")"#),
        turn_on(Key::Checkpointing, "model.gradient_checkpointing_enable()"),
        turn_on(Key::Sharded, DEVICE_MAP).when(&[Not(&Has(Clue::UnderTraining))]),
        turn_on(Key::Offload, DEVICE_MAP),
        turn_on(Key::Lora, "peft.get_peft_model(model, LoraConfig(r=16))"),
        snippet(Fix::EfficientAttention, r#"from_pretrained(..., attn_implementation="sdpa")"#)
            .when(&[Not(&Has(Clue::InFusedAttention))]),
        snippet(Fix::LowMemoryLoad, "from_pretrained(..., low_cpu_mem_usage=True)"),
        switch(Key::Quantized, "load_in_4bit").also(&["load_in_8bit"]).anywhere(),
        word(Key::Model, "from_pretrained(").anywhere(),
        sign(Key::Checkpointing, On, "incompatible with gradient checkpointing"),
        sign(Key::Checkpointing, On, "gradient_checkpointing_enable("),
    ]);

const DEVICE_MAP: &str = r#"from_pretrained(..., device_map="auto")"#;
