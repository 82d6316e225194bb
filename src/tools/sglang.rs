use super::prelude::*;

/// The weights alone fill its share, which it finds before it sizes the cache.
const NO_ROOM: &[When] =
    &[Shows(&["Loaded weights leave no GPU memory", "Not enough memory. Please try to increase"])];
/// It captures graphs for prefill and for decoding apart.
const TWO_GRAPHS: When = Either(&[
    SurelySince(Version(1, 0)),
    Shows(&["model_executor/runner/", "cuda-graph-max-bs-decode"]),
]);

pub(super) const TOOL: Tool = Tool::of(Framework::Sglang, Layer::Library, &[Flags, Call("Engine")])
    .checked(&[Pip("sglang", "1.0.1"), Pip("sglang", "0.5.23"), Pip("sglang", "0.4.6")])
    .paths(&["sglang/"])
    .prints(&["sglang", "mem-fraction-static"])
    .package("sglang")
    .commands(&["sglang serve "])
    .old_words(&[
        ("model_executor/cuda_graph_runner.py", Version(0, 5)),
        ("Capture cuda graph begin", Version(0, 5)),
    ])
    .role(Role::Serves)
    .traits(&[ReservesShare])
    .options(&[
        number(Key::Concurrency, "max-running-requests").on("32").anywhere(),
        number(Key::PrefillTokens, "chunked-prefill-size").on("2048"),
        refuse(any(Key::Context), "the weights alone fill its share", "仅权重就占满了分给它的显存")
            .when(NO_ROOM),
        number(Key::Context, "context-length").on("8192").anywhere(),
        number(Key::Fraction, "mem-fraction-static"),
        number(Key::LeastFraction, "mem-fraction-static above").written(Python),
        refuse(
            QuantizeCache,
            "no room is left for a cache of any type",
            "没有剩余空间，换缓存类型也放不下",
        )
        .when(NO_ROOM),
        set(QuantizeCache, "kv-cache-dtype", "fp8_e5m2").default("auto"),
        switch(Key::Quantized, "quantization").on("fp8"),
        // Each spelling stops a release that has only the other.
        switch(Key::Eager, "disable-decode-cuda-graph")
            .default("false")
            .needs(&[("disable-prefill-cuda-graph", "true")])
            .when(&[TWO_GRAPHS]),
        switch(Key::Eager, "disable-cuda-graph")
            .default("false")
            .when(&[Not(&Since(Version(1, 0))), Not(&TWO_GRAPHS)]),
        switch(Key::Eager, "disable-cuda-graph").default("false").when(&[Not(&TWO_GRAPHS)]).note(
            "from 1.0, --disable-decode-cuda-graph",
            "1.0 起改用 --disable-decode-cuda-graph",
        ),
        lower(ChunkAnything, "chunked-prefill-size")
            .on("2048")
            .action("read prompts in smaller pieces", "把提示词分成更小的块处理"),
        raise(For(ShardModel), "tp-size").default("1").also(&["tp", "tensor-parallel-size"]),
        raise(For(CpuOffload), "cpu-offload-gb").on("4").default("0"),
        remove(For(DisableOffload), "enable-hierarchical-cache")
            .action("keep no second KV cache in RAM", "不在内存中保留第二级 KV 缓存"),
        remove(For(DisableOffload), "cpu-offload-gb"),
        number(Key::Devices, "tp-size").also(&["tp"]),
    ]);
