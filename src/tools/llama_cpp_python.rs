use super::llama_cpp::{CACHE_IS_QUANTIZED, FLASH_IS_ON};
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new(
    "llama-cpp-python",
    "llama-cpp-python",
    Layer::Library,
    &[Call("Llama"), ValuedFlags],
)
.checked(&[Pip("llama-cpp-python", "0.3.38")])
.paths(&["llama_cpp/"])
.prints(&[
    "from llama_cpp import",
    "llama_cpp.Llama",
    "LlamaCpp(",
    "Llama(model_path",
    "llama-cpp-python",
    "-m llama_cpp.server",
])
.package("llama-cpp-python")
.options(&[
    // Its server has another default.
    number(Key::Context, "n_ctx").on("4096").anywhere(),
    number(Key::Batch, "n_batch").default("512"),
    lower(For(CpuOffload), "n_gpu_layers").on("16"),
    set(QuantizeCache, "type_k", "8")
        .needs(&[("type_v", "8"), ("flash_attn", "true")])
        .when(&[Not(&CACHE_IS_QUANTIZED)]),
    set(For(EfficientAttention), "flash_attn", "true").default("false").when(&[Not(&FLASH_IS_ON)]),
    set(For(ShardModel), "split_mode", "1").default("1"),
    set(For(AssignDevices), "tensor_split", "[2, 3]")
        .when(&[ManyDevices])
        .action("give the card that ran out a smaller share", "给显存不足的那张卡少分一些")
        .note("an example: write one share for each card", "仅为示例：每张卡写一个份额"),
    set(For(LowMemoryLoad), "use_mmap", "true").default("true"),
    remove(Unpin, "use_mlock"),
    code(DropModel, "llm.close()").when(&[Not(&Shows(&["llm.close()"]))]),
]);
