use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("tensorrt-llm", "TensorRT-LLM", Layer::Library, &[Flags])
    .checked(&[Git("triton-inference-server/tensorrtllm_backend", "0b9d7d5")])
    .paths(&["tensorrt_llm/"])
    .prints(&["[TensorRT-LLM]", "[TRT-LLM]", "trtllm-build", "kv_cache_free_gpu_mem_fraction"])
    .package("tensorrt_llm")
    .commands(&["trtllm-build "])
    .role(Role::Serves)
    .traits(&[ReservesShare])
    .options(&[
        number(Key::Concurrency, "max_batch_size").on("8"),
        number(Key::PrefillTokens, "max_num_tokens").on("2048"),
        number(Key::Context, "max_seq_len").on("4096"),
        number(Key::Fraction, "kv_cache_free_gpu_mem_fraction")
            .written(Form(r#"parameters: {key: ""#, r#"" value: {string_value: ""#, r#""}}"#))
            .goes_in("config.pbtxt")
            .default("0.9")
            .when(&[Shows(&["kv_cache_free_gpu_mem_fraction", "config.pbtxt"])]),
        number(Key::Fraction, "kv_cache_config.free_gpu_memory_fraction").written(Yaml),
        raise(For(ShardModel), "tp_size").when(&[Shows(&["--tp_size", "convert_checkpoint"])]),
        raise(For(ShardModel), "tensor_parallel_size").written(Yaml),
    ]);
