use super::prelude::*;

const COMMAND: When =
    Shows(&["-m mlx_vlm.generate", "mlx_vlm.generate --", "bin/mlx_vlm.generate"]);
const SERVES: When = Shows(&["mlx_vlm.server", "mlx_vlm/server"]);
const GENERATES: When = Not(&Shows(&["mlx_vlm.train", "mlx_vlm/train"]));

pub(super) const TOOL: Tool =
    Tool::new("mlx-vlm", "MLX-VLM", Layer::Library, &[Flags, Call("generate")])
        .checked(&[Pip("mlx-vlm", "0.8.6")])
        .paths(&["mlx_vlm/"])
        .prints(&["mlx_vlm"])
        .package("mlx-vlm")
        .commands(&["mlx_vlm.generate ", "mlx_vlm.server "])
        .presumed(&[With(&super::mlx::TOOL), Has(Clue::UnderVision)])
        .traits(&[RunsModels])
        .options(&[
            number(Key::Resolution, "resize-shape").written(Flags).on("768").when(&[COMMAND]),
            set(For(ReduceInput), "resize_shape", "[768, 768]")
                .written(Call("generate"))
                .when(&[
                    GENERATES,
                    Not(&COMMAND),
                    Not(&SERVES),
                    Not(&Shows(&["resize_shape=(", "resize_shape=["])),
                ])
                .action("scale images down before the model reads them", "先缩小图片再交给模型"),
            number(Key::Concurrency, "max-num-seqs").on("4").when(&[SERVES]),
            number(Key::PrefillTokens, "prefill-step-size").default("2048").when(&[GENERATES]),
            lower(ChunkAnything, "prefill-step-size")
                .default("2048")
                .when(&[GENERATES])
                .action("read prompts in smaller pieces", "把提示词分成更小的块处理"),
            number(Key::Context, "max-kv-size").on("4096").when(&[GENERATES]),
            set(QuantizeCache, "kv-bits", "8").when(&[GENERATES, Not(&Shows(&["kv-bits"]))]),
        ]);
