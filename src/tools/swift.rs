use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("ms-swift", Layer::Application, Flags)
    .paths(&["/swift/"])
    .prints(&["swift sft", "swift rlhf", "model_parameter_info"])
    .options(&[
        number(Key::SeqLen, "max_length"),
        word(Key::Dtype, "torch_dtype"),
        turn_on(Key::Quantized, "--quant_method bnb --quant_bits 4"),
        turn_on(Key::Sharded, "--deepspeed zero3").when(UNLESS_SERVING),
        turn_on(Key::Offload, "--deepspeed zero3_offload").when(UNLESS_SERVING),
        turn_off(Key::Offload, "--deepspeed zero3").when(UNLESS_SERVING),
        sign(Key::Lora, On, "train_type lora"),
        sign(Key::Lora, On, "sft_type lora"),
    ]);
