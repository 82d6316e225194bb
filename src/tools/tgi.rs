use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("text-generation-inference", Layer::Library, Flags)
    .paths(&["text_generation_server"])
    .prints(&["max-batch-prefill-tokens", "text_generation_launcher"])
    .role(Role::Serves)
    .traits(&[PrintsOtherNames])
    .options(&[
        number(Key::PrefillTokens, "max-batch-prefill-tokens"),
        number(Key::Context, "max-total-tokens"),
        number(Key::Fraction, "cuda-memory-fraction"),
        turn_on(Key::Quantized, "--quantize bitsandbytes-nf4"),
        turn_on(Key::Sharded, "--num-shard <N>"),
    ]);
