use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Sglang, Layer::Library, Flags)
    .paths(&["sglang/"])
    .prints(&["sglang", "mem-fraction-static"])
    .role(Role::Serves)
    .traits(&[ReservesShare])
    .options(&[
        number(Key::Concurrency, "max-running-requests").anywhere(),
        number(Key::Context, "context-length").anywhere(),
        number(Key::Fraction, "mem-fraction-static"),
        switch(Key::Quantized, "quantization").on("fp8"),
        switch(Key::Eager, "disable-cuda-graph"),
        code(Key::CacheDtype, "--kv-cache-dtype fp8_e5m2"),
        turn_on(Key::Sharded, "--tp-size <N>"),
        turn_on(Key::Offload, "--cpu-offload-gb <N>"),
    ]);
