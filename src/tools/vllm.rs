use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Vllm, Layer::Library, Flags)
    .paths(&["vllm/"])
    .prints(&["vllm serve", "vllm.entrypoints", "gpu_memory_utilization", "vLLM"])
    .role(Role::Serves)
    .traits(&[ReservesShare, TakesModelFirst])
    .package("vLLM", "vllm")
    .commands(&["vllm serve "])
    .options(&[
        number(Key::Concurrency, "max-num-seqs").anywhere(),
        number(Key::Context, "max-model-len").part().anywhere(),
        number(Key::Fraction, "gpu-memory-utilization").part().anywhere(),
        word(Key::CacheDtype, "kv-cache-dtype").anywhere(),
        switch(Key::Quantized, "quantization").on("fp8"),
        switch(Key::Eager, "enforce-eager").anywhere(),
        turn_on(Key::Sharded, "--tensor-parallel-size <N>"),
        turn_on(Key::Offload, "--cpu-offload-gb <N>"),
        turn_off(Key::Offload, "--swap-space 0").when(&[Reports]),
        snippet(Fix::FreeDevice, "nvidia-smi").when(&[Reports]),
        snippet(Fix::RaiseShm, "docker run --ipc=host")
            .when(&[Reports, Not(&With(&super::kubernetes::TOOL))]),
        number(Key::Devices, "tensor-parallel-size").anywhere(),
        number(Key::CacheBlock, "block-size"),
    ]);
