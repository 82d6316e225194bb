use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("ollama", Layer::Library, Form("/set parameter ", " ", ""))
    .prints(&["ollama", "llama runner", "source=sched.go", "source=server.go", "blobs/sha256"])
    .commands(&["ollama run "])
    .traits(&[RunsApart, TakesModelFirst])
    .options(&[
        number(Key::Context, "num_ctx").anywhere(),
        code(Key::Batch, "OLLAMA_NUM_PARALLEL=1"),
        turn_on(Key::Offload, "/set parameter num_gpu <N>"),
        code(Key::CacheDtype, "OLLAMA_FLASH_ATTENTION=1 OLLAMA_KV_CACHE_TYPE=q8_0"),
        snippet(Fix::EfficientAttention, "OLLAMA_FLASH_ATTENTION=1"),
        snippet(Fix::FreeDevice, "OLLAMA_MAX_LOADED_MODELS=1"),
    ]);
