use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("peft", "PEFT", Layer::Library, &[Python])
    .checked(&[Pip("peft", "0.22.0")])
    .package("peft")
    .paths(&["/peft/"])
    .prints(&["LoraConfig", "get_peft_model", "PeftModel", "prepare_model_for_kbit_training"])
    .turns_on(&[Key::Lora])
    .options(&[
        // It casts every weight that is not quantized, embeddings included, to 32 bits.
        code(
            any(Key::Dtype),
            "model.enable_input_require_grads()  # in place of prepare_model_for_kbit_training",
        )
        .when(&[Under(&["|prepare_model_for_kbit_training|"])])
        .action("leave the unquantized weights in 16 bits", "让未量化的权重保持 16 位"),
        set(For(CpuOffload), "device_map", "cpu")
            .written(Call("AutoModelForCausalLM.from_pretrained"))
            .when(&[Under(&["|merge_and_unload|"]), OutOf(Resource::Device)])
            .action("merge the adapter in RAM", "在内存中合并适配器"),
        set(For(AssignDevices), "torch_device", "cpu")
            .written(Call("PeftModel.from_pretrained"))
            .when(&[Under(&["|load_peft_weights|"])])
            .action("read the adapter into RAM first", "先把适配器读到内存"),
        sign(Key::Lora, On, "LoraConfig("),
    ]);
