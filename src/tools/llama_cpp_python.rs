use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("llama-cpp-python", Layer::Library, Call("Llama"))
    .paths(&["llama_cpp/"])
    .prints(&["from llama_cpp", "llama_cpp.Llama", "Llama(model_path"])
    .options(&[
        number(Key::Context, "n_ctx").anywhere(),
        code(Key::Batch, "Llama(..., n_batch={})"),
        turn_on(Key::Offload, "Llama(..., n_gpu_layers=<N>)"),
        code(Key::CacheDtype, "Llama(..., type_k=8, type_v=8, flash_attn=True)"),
        snippet(Fix::EfficientAttention, "Llama(..., flash_attn=True)"),
    ]);
