//! vLLM.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Vllm, Layer::Library, Flags)
    .paths(&["vllm/"])
    .prints(&["vllm serve", "vllm.entrypoints", "gpu_memory_utilization", "vLLM"])
    .role(Role::Serves)
    .traits(&[ReservesShare])
    .options(&[
        number(Key::Concurrency, "max-num-seqs"),
        number(Key::Context, "max-model-len"),
        number(Key::Fraction, "gpu-memory-utilization"),
        word(Key::CacheDtype, "kv-cache-dtype"),
        switch(Key::Quantized, "quantization").on("fp8"),
        switch(Key::Eager, "enforce-eager"),
        code(Key::Sharded, On, "--tensor-parallel-size <N>"),
        code(Key::Offload, On, "--cpu-offload-gb <N>"),
        code(Key::Offload, Off, "--swap-space 0").when(&[Reports]),
        snippet(Fix::FreeDevice, "nvidia-smi").when(&[Reports]),
        snippet(Fix::RaiseShm, "docker run --ipc=host")
            .when(&[Reports, Not(&With(&super::kubernetes::TOOL))]),
    ]);
