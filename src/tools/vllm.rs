use super::prelude::*;

const SINCE_PER_TENSOR: When = SurelySince(Version(0, 35));

pub(super) const TOOL: Tool =
    Tool::of(Framework::Vllm, Layer::Library, &[Flags, Call("LLM"), Yaml])
        .checked(&[Pip("vllm", "0.36.0"), Pip("vllm", "0.11.0"), Pip("vllm", "0.6.3")])
        .paths(&["vllm/"])
        .prints(&[
            "vllm serve",
            "vllm.entrypoints",
            "gpu_memory_utilization",
            "vLLM",
            "V1 LLM engine",
            "# GPU blocks:",
        ])
        .role(Role::Serves)
        .traits(&[ReservesShare, TakesModelFirst, HoldsFullContext])
        .package("vllm")
        .announces("LLM engine (")
        .commands(&["vllm serve "])
        .presumed(&[Unnamed, Job(Role::Serves)])
        .options(&[
            // The defaults of these four depend on the release, the card or the model.
            number(Key::Concurrency, "max-num-seqs").on("64").anywhere(),
            number(Key::PrefillTokens, "max-num-batched-tokens").on("1024"),
            number(Key::Context, "max-model-len").on("8192").part().anywhere(),
            lower(For(AdjustReservation), "VLLM_CPU_KVCACHE_SPACE")
                .written(Variable)
                .on("4")
                .when(&[OutOf(Resource::Host), Shows(&["VLLM_CPU_KVCACHE_SPACE"])])
                .action(
                    "set aside less RAM for the KV cache (in GiB)",
                    "减少留给 KV 缓存的内存（单位 GiB）",
                ),
            refuse(
                any(Key::Fraction),
                "the cache already takes all that is left",
                "缓存已经占用了全部剩余显存",
            )
            .when(&[Shows(&["extensible KV cache already takes all device memory"])]),
            number(Key::Fraction, "gpu-memory-utilization").part().anywhere(),
            refuse(
                QuantizeCache,
                "no room is left for a cache of any type",
                "没有剩余空间，换缓存类型也放不下",
            )
            .when(&[Shows(&["No available memory for the cache blocks"])]),
            refuse(
                QuantizeCache,
                "the cache is sized in bytes, whatever its type",
                "KV 缓存按字节分配，与类型无关",
            )
            .when(&[OutOf(Resource::Host)]),
            set(QuantizeCache, "kv-cache-dtype", "fp8").default("auto"),
            switch(Key::Quantized, "quantization").on("fp8_per_tensor").when(&[SINCE_PER_TENSOR]),
            switch(Key::Quantized, "quantization").on("fp8").when(&[Not(&SINCE_PER_TENSOR)]),
            word(Key::Dtype, "dtype")
                .default("auto")
                .when(&[Shows(&["dtype=torch.float32", "dtype float32"])]),
            switch(Key::Eager, "enforce-eager").default("false").anywhere(),
            lower(ChunkAnything, "max-num-batched-tokens")
                .on("1024")
                .when(&[Since(Version(0, 11))])
                .action("read prompts in smaller pieces", "把提示词分成更小的块处理"),
            set(For(ReduceInput), "limit-mm-per-prompt", r#"{"image": 1, "video": 0}"#)
                .when(&[Has(Clue::UnderVision), Since(Version(0, 11))])
                .action(
                    "allow fewer images and videos in a request",
                    "减少每个请求允许的图片和视频数",
                ),
            raise(For(ShardModel), "tensor-parallel-size").default("1").also(&["-tp"]),
            raise(For(CpuOffload), "cpu-offload-gb").on("4").default("0"),
            set(For(DisableOffload), "swap-space", "0")
                .default("4")
                .when(&[Shows(&["Too large swap space"])]),
            remove(For(DisableOffload), "cpu-offload-gb"),
            remove(For(DisableOffload), "swap-space"),
            code(For(FreeDevice), "nvidia-smi").when(&[Reports, OutOf(Resource::Device)]),
            code(For(RaiseShm), "docker run --ipc=host")
                .when(&[Reports, Not(&With(&super::kubernetes::TOOL))]),
            word(Key::CacheDtype, "kv-cache-dtype").written(Python).anywhere(),
            number(Key::Devices, "tensor-parallel-size").anywhere(),
            number(Key::Devices, "-tp").written(Python),
            number(Key::CacheBlock, "block-size"),
        ]);
