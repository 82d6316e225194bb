//! ms-swift.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("ms-swift", Layer::Application, Flags)
    .paths(&["/swift/"])
    .prints(&["swift sft", "swift rlhf", "model_parameter_info"])
    .options(&[
        number(Key::SeqLen, "max_length"),
        word(Key::Dtype, "torch_dtype"),
        code(Key::Quantized, On, "--quant_method bnb --quant_bits 4"),
        code(Key::Sharded, On, "--deepspeed zero3"),
        code(Key::Offload, On, "--deepspeed zero3_offload"),
        code(Key::Offload, Off, "--deepspeed zero3"),
        sign(Key::Lora, On, "train_type lora"),
        sign(Key::Lora, On, "sft_type lora"),
    ]);
