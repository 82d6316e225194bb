use super::prelude::*;

/// Builds whose `--flash-attn` takes no value, and is off unless it is given.
const OLD: When = Shows(&[
    "flash_attn = 0",
    "flash_attn = 1",
    "llama_new_context_with_model:",
    "llama_kv_cache_init:",
]);
pub(super) const FLASH_IS_ON: When = Shows(&[
    "flash_attn = 1",
    "flash_attn = enabled",
    "flash_attn = auto",
    "--flash-attn on",
    "-fa on",
]);
pub(super) const CACHE_IS_QUANTIZED: When = Shows(&["K (q8_0)", "K (q5_", "K (q4_"]);
const HAS_EXPERTS: When = Shows(&["expert_used_count", "_exps.weight", "-A3B", "gpt-oss"]);
const SPLITS_EXPERTS: When = Shows(&["--n-cpu-moe", "-ncmoe"]);

pub(super) const TOOL: Tool = Tool::of(Framework::LlamaCpp, Layer::Framework, &[Flags])
    .checked(&[Conda("llama.cpp", "9222"), Conda("llama.cpp", "5649")])
    .role(Role::Serves)
    .traits(&[RunsModels, PlacesLayers, PrintsOtherNames])
    .prints(&["n_ubatch"])
    .commands(&["llama-server ", "llama-cli ", "llama-bench "])
    .options(&[
        number(Key::Batch, "ubatch-size").default("512").also(&["-ub", "n_ubatch"]).anywhere(),
        number(Key::Context, "ctx-size").on("4096").also(&["-c", "n_ctx"]),
        set(QuantizeCache, "cache-type-k", "q8_0")
            .default("f16")
            .also(&["-ctk"])
            .needs(&[("cache-type-v", "q8_0"), ("flash-attn", "true")])
            .when(&[OLD, Not(&CACHE_IS_QUANTIZED)]),
        set(QuantizeCache, "cache-type-k", "q8_0")
            .default("f16")
            .also(&["-ctk"])
            .needs(&[("cache-type-v", "q8_0"), ("flash-attn", "on")])
            .when(&[Not(&OLD), Not(&CACHE_IS_QUANTIZED)]),
        set(For(EfficientAttention), "flash-attn", "true")
            .also(&["-fa"])
            .when(&[OLD, Not(&FLASH_IS_ON)]),
        set(For(EfficientAttention), "flash-attn", "on").also(&["-fa"]).when(&[Shows(&[
            "flash_attn = disabled",
            "--flash-attn off",
            "-fa off",
        ])]),
        refuse(
            For(EfficientAttention),
            "flash attention is on already",
            "已经开启了 flash attention",
        )
        .when(&[FLASH_IS_ON]),
        raise(For(CpuOffload), "n-cpu-moe")
            .on("8")
            .also(&["-ncmoe"])
            .when(&[SPLITS_EXPERTS])
            .action("keep the experts of more layers in RAM", "把更多层的专家权重放在内存里"),
        set(For(CpuOffload), "cpu-moe", "true")
            .default("false")
            .also(&["-cmoe"])
            .when(&[HAS_EXPERTS, Not(&SPLITS_EXPERTS), Not(&OLD)])
            .action("keep the experts' weights in RAM", "把专家权重放在内存里"),
        remove(For(CpuOffload), "n-gpu-layers")
            .also(&["-ngl", "gpu-layers"])
            .when(&[Shows(&["n_gpu_layers already set by user"])])
            .action("let it work out how many layers fit", "让它自己计算能放下多少层"),
        lower(For(CpuOffload), "n-gpu-layers").on("16").also(&["-ngl", "gpu-layers"]),
        raise(For(AdjustReservation), "fit-target")
            .default("1024")
            .also(&["-fitt"])
            .when(&[OutOf(Resource::Device), Shows(&["fitting params to device memory"])])
            .action(
                "leave more of each card free (in MiB)",
                "在每张卡上多留一些空闲显存（单位 MiB）",
            ),
        set(For(ShardModel), "split-mode", "layer").default("layer").also(&["-sm"]),
        set(For(AssignDevices), "tensor-split", "2,3")
            .also(&["-ts"])
            .when(&[ManyDevices])
            .action("give the card that ran out a smaller share", "给显存不足的那张卡少分一些")
            .note("an example: write one share for each card", "仅为示例：每张卡写一个份额"),
        remove(For(LowMemoryLoad), "no-mmap").action(
            "map the file, so that RAM need not hold it all",
            "用内存映射加载，不必全部读入内存",
        ),
        remove(Unpin, "mlock"),
        set(For(ReleaseReferences), "cache-ram", "0")
            .default("8192")
            .also(&["-cram"])
            .when(&[OutOf(Resource::Host), Shows(&["prompt cache is enabled"])])
            .action("keep no earlier prompts in RAM", "不在内存中缓存以前的提示词")
            .cost(Cost::Slower),
        // Other programs have a `-c` of their own.
        number(Key::Context, "ctx-size").written(Python).anywhere(),
        word(Key::CacheDtype, "cache-type-k").written(Python).also(&["-ctk"]),
        number(Key::GpuLayers, "n-gpu-layers").also(&["-ngl"]).anywhere(),
    ]);
