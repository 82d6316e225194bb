use super::prelude::*;

const NO_CHAT: &[When] = &[Not(&Shows(&["lmdeploy chat"]))];

pub(super) const TOOL: Tool = Tool::new(
    "lmdeploy",
    "LMDeploy",
    Layer::Library,
    &[Flags, Call("TurbomindEngineConfig"), Call("PytorchEngineConfig")],
)
.checked(&[Pip("lmdeploy", "0.18.0")])
.paths(&["lmdeploy/"])
.prints(&["lmdeploy", "turbomind", "cache_max_entry_count"])
.package("lmdeploy")
.commands(&["lmdeploy serve api_server ", "lmdeploy chat "])
.role(Role::Serves)
.traits(&[ReservesShare, TakesModelFirst])
.options(&[
    number(Key::Fraction, "cache-max-entry-count")
        .default("0.8")
        .note("a share of what the weights leave free", "指加载权重后剩余显存的比例"),
    number(Key::Context, "session-len").on("8192"),
    number(Key::Concurrency, "max-batch-size").on("32").when(NO_CHAT),
    number(Key::PrefillTokens, "max-prefill-token-num").default("8192").when(NO_CHAT),
    lower(ChunkAnything, "max-prefill-token-num")
        .default("8192")
        .when(NO_CHAT)
        .action("read prompts in smaller pieces", "把提示词分成更小的块处理"),
    set(QuantizeCache, "quant-policy", "8")
        .default("0")
        .when(&[Not(&Shows(&["quant_policy=4", "quant-policy 4"]))]),
    switch(Key::Eager, "eager-mode").default("false").when(&[Shows(&[
        "lmdeploy/pytorch/",
        "PytorchEngineConfig",
        "backend pytorch",
    ])]),
    raise(For(ShardModel), "tp").default("1"),
    number(Key::Devices, "tp"),
]);
