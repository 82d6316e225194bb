use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new(
    "text-generation-inference",
    "text-generation-inference",
    Layer::Application,
    &[Flags],
)
.checked(&[Git("huggingface/text-generation-inference", "v3.3.7")])
.paths(&["text_generation_server"])
.prints(&[
    "max-batch-prefill-tokens",
    "text_generation_launcher",
    "text_generation_router",
    "ghcr.io/huggingface/text-generation-inference",
])
.commands(&["text-generation-launcher "])
.role(Role::Serves)
.traits(&[PrintsOtherNames])
.called(&["TGI"])
.options(&[
    number(Key::PrefillTokens, "max-batch-prefill-tokens")
        .on("2048")
        .note("keep --max-input-tokens no higher", "--max-input-tokens 不能比它大"),
    number(Key::Context, "max-total-tokens")
        .on("4096")
        .note("keep --max-input-tokens below it", "--max-input-tokens 必须比它小"),
    number(Key::Fraction, "cuda-memory-fraction").default("1.0"),
    number(Key::Devices, "num-shard").written(Python),
    switch(Key::Quantized, "quantize").on("bitsandbytes-nf4"),
    set(QuantizeCache, "kv-cache-dtype", "fp8_e5m2"),
    set(on(Key::Eager), "cuda-graphs", "0"),
    raise(For(ShardModel), "num-shard").on("2"),
]);
