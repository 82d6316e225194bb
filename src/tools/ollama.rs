use super::llama_cpp::{CACHE_IS_QUANTIZED, FLASH_IS_ON};
use super::prelude::*;

/// The server reads these when it starts, so the client's shell is the wrong place.
const fn for_server(row: Row) -> Row {
    row.written(Variable)
        .note("set it for the server, and restart that", "需设在服务端，并重启服务")
}

const fn parameter(row: Row) -> Row {
    row.note("or under \"options\" in a request", "也可写在请求的 \"options\" 里")
}

// It runs llama.cpp, but takes none of its flags.
pub(super) const TOOL: Tool = Tool::new(
    "ollama",
    "Ollama",
    Layer::Application,
    &[Form("/set parameter ", " ", ""), Form("PARAMETER ", " ", "")],
)
.checked(&[Git("ollama/ollama", "fb30760"), Git("ollama/ollama", "v0.9.0")])
.prints(&[
    "ollama",
    "llama runner",
    "source=sched.go",
    "source=server.go",
    "blobs/sha256",
    "model requires more system memory",
    "model runner has unexpectedly stopped",
])
.package("ollama")
.commands(&["ollama run "])
.role(Role::Serves)
.traits(&[CacheForEachRequest, RunsApart, TakesModelFirst, PrintsOtherNames])
.options(&[
    for_server(number(Key::Context, "OLLAMA_CONTEXT_LENGTH"))
        .when(&[Shows(&["OLLAMA_CONTEXT_LENGTH="]), Not(&Shows(&["num_ctx"]))]),
    parameter(number(Key::Context, "num_ctx"))
        .also(&["n_ctx_per_seq", "n_ctx_seq"])
        .on("2048")
        .anywhere(),
    parameter(number(Key::Batch, "num_batch")).default("512").also(&["n_ubatch"]),
    for_server(number(Key::Concurrency, "OLLAMA_NUM_PARALLEL")).default("1").also(&[
        "parallel",
        "-np",
        "n_seq_max",
    ]),
    parameter(lower(For(CpuOffload), "num_gpu"))
        .on("16")
        .default("-1")
        .also(&["n-gpu-layers", "-ngl"]),
    for_server(set(QuantizeCache, "OLLAMA_KV_CACHE_TYPE", "q8_0"))
        .default("f16")
        .needs(&[("OLLAMA_FLASH_ATTENTION", "1")])
        .when(&[Not(&CACHE_IS_QUANTIZED)]),
    for_server(set(For(EfficientAttention), "OLLAMA_FLASH_ATTENTION", "1"))
        .when(&[Not(&FLASH_IS_ON)]),
    for_server(set(For(FreeDevice), "OLLAMA_MAX_LOADED_MODELS", "1"))
        .action("keep one model loaded at a time", "同一时间只加载一个模型"),
    for_server(set(For(ShardModel), "OLLAMA_SCHED_SPREAD", "1")).when(&[ManyDevices]),
    for_server(raise(For(AdjustReservation), "LLAMA_ARG_FIT_TARGET"))
        .on("2048")
        .when(&[OutOf(Resource::Device), Shows(&["LLAMA_ARG_FIT_TARGET"])])
        .action("leave more of each card free (in MiB)", "在每张卡上多留一些空闲显存（单位 MiB）"),
    for_server(raise(For(AdjustReservation), "OLLAMA_GPU_OVERHEAD"))
        .on("1073741824")
        .default("0")
        .when(&[OutOf(Resource::Device)])
        .action(
            "leave more of each card free (in bytes)",
            "在每张卡上多留一些空闲显存（单位字节）",
        ),
    word(Key::CacheDtype, "OLLAMA_KV_CACHE_TYPE").written(Python),
]);
