use super::prelude::*;

const VLLM: &[When] = &[With(&super::vllm::TOOL)];
const SGLANG: &[When] = &[With(&super::sglang::TOOL)];
const LLAMA_CPP: &[When] = &[With(&super::llama_cpp::TOOL)];
const TRANSFORMERS: &[When] = &[Shows(&["xinference/model/llm/transformers/"])];
const IMAGES: &[When] = &[Shows(&["xinference/model/image/"])];

// It hands a flag that it does not know to the model's engine, with the underscores as they are.
pub(super) const TOOL: Tool =
    Tool::new("xinference", "Xinference", Layer::Application, &[ValuedFlags, Call("launch_model")])
        .checked(&[Pip("xinference", "4.1.0"), Pip("vllm", "0.36.0"), Pip("sglang", "1.0.1")])
        .paths(&["xinference/"])
        .prints(&["xinference", "Model actor is out of memory"])
        .package("xinference")
        .commands(&["xinference launch "])
        .goes_in("xinference launch")
        .role(Role::Infers)
        .options(&[
            number(Key::Context, "max_model_len").on("8192").when(VLLM),
            number(Key::Fraction, "gpu_memory_utilization").default("0.9").when(VLLM),
            number(Key::Concurrency, "max_num_seqs").default("256").when(VLLM),
            switch(Key::Eager, "enforce_eager").default("false").when(VLLM),
            set(QuantizeCache, "kv_cache_dtype", "fp8").default("auto").when(VLLM),
            raise(For(CpuOffload), "cpu_offload_gb").on("4").default("0").when(VLLM),
            number(Key::Context, "context_length").on("8192").when(SGLANG),
            number(Key::Fraction, "mem_fraction_static").when(SGLANG),
            number(Key::Concurrency, "max_running_requests").on("32").when(SGLANG),
            number(Key::Context, "n_ctx").on("8192").when(LLAMA_CPP),
            lower(For(CpuOffload), "n_gpu_layers").on("16").default("-1").when(LLAMA_CPP),
            lower(For(ReduceBatch), "max_num_seqs").on("8").when(TRANSFORMERS),
            set(on(Key::Quantized), "quantization_config", r#"{"load_in_4bit": true}"#)
                .when(TRANSFORMERS)
                .note("needs bitsandbytes", "需要安装 bitsandbytes"),
            lower(For(ReduceInput), "max_pixels")
                .default("1003520")
                .when(&[
                    Not(&With(&super::vllm::TOOL)),
                    Either(&[Has(Clue::UnderVision), Shows(&["vl-instruct", "MiniCPM-V"])]),
                ])
                .action("scale images down before the model reads them", "先缩小图片再交给模型"),
            set(For(CpuOffload), "cpu_offload", "true").default("false").when(IMAGES),
            set(For(CpuOffload), "sequential_cpu_offload", "true")
                .default("false")
                .needs(&[("cpu_offload", "false")])
                .when(IMAGES),
            set(Tile, "vae_tiling", "true").default("false").when(IMAGES),
            raise(For(ShardModel), "n-gpu").on("2"),
        ]);
