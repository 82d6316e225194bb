use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("tabbyapi", "TabbyAPI", Layer::Application, &[Yaml])
    .checked(&[Git("theroyallab/tabbyAPI", "e632af4")])
    .goes_in("config.yml")
    .paths(&["tabbyAPI/", "backends/exllamav3/model.py"])
    .prints(&["tabbyAPI", "cpu_moe_offload_layers", "autosplit_reserve", "gpu_split_auto"])
    .role(Role::Serves)
    .options(&[
        // The cache is as long as `max_seq_len` unless it has a size of its own.
        number(Key::Context, "model.cache_size")
            .on("4096")
            .when(&[Shows(&["cache_size"]), Not(&Shows(&["cache_size is undefined"]))])
            .note("a multiple of 256", "须为 256 的倍数"),
        number(Key::Context, "model.max_seq_len").on("4096"),
        number(Key::PrefillTokens, "model.chunk_size").default("2048"),
        number(Key::Concurrency, "model.max_batch_size").on("1"),
        lower(ChunkAnything, "model.chunk_size")
            .default("2048")
            .action("read prompts in smaller pieces", "把提示词分成更小的块处理"),
        set(QuantizeCache, "model.cache_mode", "Q8")
            .default("FP16")
            .when(&[Not(&Shows(&["cache_mode: Q"]))]),
        raise(For(CpuOffload), "model.cpu_moe_offload_layers")
            .on("8")
            .default("0")
            .action("run the experts of more layers on the CPU", "把更多层的专家放到 CPU 上运行")
            .note("only for a model with experts", "仅适用于 MoE 模型"),
        set(For(ShardModel), "model.gpu_split_auto", "true").default("true"),
        set(For(AdjustReservation), "model.autosplit_reserve", "[1024]")
            .default("[96]")
            .when(&[ManyDevices, Not(&Shows(&["Insufficient VRAM"]))])
            .action(
                "leave more of the first card free (in MB)",
                "在第一张卡上多留一些空闲显存（单位 MB）",
            ),
        set(For(AllocatorConfig), "memory.cuda_malloc_async", "false")
            .default("true")
            .action("use PyTorch's own allocator", "改用 PyTorch 自带的分配器"),
        word(Key::CacheDtype, "cache_mode").written(Python),
    ]);
