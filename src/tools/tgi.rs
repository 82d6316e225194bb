//! Text Generation Inference.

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
        code(Key::Quantized, On, "--quantize bitsandbytes-nf4"),
        code(Key::Sharded, On, "--num-shard <N>"),
    ]);
