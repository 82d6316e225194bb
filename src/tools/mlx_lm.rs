use super::prelude::*;

const SERVES: When = Shows(&["mlx_lm.server", "mlx_lm/server.py", "mlx_lm server"]);
const EVALUATES: When = Shows(&["mlx_lm.evaluate", "mlx_lm/evaluate.py", "mlx_lm evaluate"]);
const CHATS: When = Shows(&["mlx_lm.chat", "mlx_lm/chat.py", "mlx_lm chat"]);
const GENERATES: When = Not(&Either(&[EVALUATES, With(&super::mlx_lm_lora::TOOL)]));

pub(super) const TOOL: Tool =
    Tool::new("mlx-lm", "MLX-LM", Layer::Library, &[Flags, Call("generate")])
        .checked(&[Pip("mlx-lm", "0.32.2")])
        .paths(&["mlx_lm/"])
        .prints(&["mlx_lm"])
        .package("mlx-lm")
        .commands(&["mlx_lm.generate ", "mlx_lm.server ", "mlx_lm.chat ", "mlx_lm.evaluate "])
        .presumed(&[With(&super::mlx::TOOL), NamesModel])
        .traits(&[RunsModels, ReadsText])
        .options(&[
            number(Key::Batch, "batch-size").default("8").when(&[EVALUATES]),
            number(Key::Concurrency, "decode-concurrency").default("32").when(&[SERVES]),
            lower(For(ReduceBatch), "decode-concurrency").default("32").when(&[SERVES]),
            lower(For(ReduceBatch), "prompt-concurrency").default("8").when(&[SERVES]),
            number(Key::PrefillTokens, "prefill-step-size").default("2048").when(&[GENERATES]),
            lower(ChunkAnything, "prefill-step-size")
                .default("2048")
                .when(&[GENERATES])
                .action("read prompts in smaller pieces", "把提示词分成更小的块处理"),
            number(Key::Context, "max-kv-size")
                .on("4096")
                .when(&[GENERATES, Not(&SERVES), Not(&Shows(&["kv-bits"]))])
                .note("older tokens are forgotten", "更早的 token 会被丢弃"),
            // A cache of limited size cannot be quantized.
            set(QuantizeCache, "kv-bits", "8").when(&[
                GENERATES,
                Not(&CHATS),
                Not(&Shows(&["max-kv-size", "kv-bits"])),
            ]),
            lower(For(ReleaseReferences), "prompt-cache-size")
                .default("10")
                .when(&[SERVES])
                .action("keep the caches of fewer earlier prompts", "少保留一些以前提示词的缓存"),
        ]);
