use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("so-vits-svc", "so-vits-svc", Layer::Application, &[Json])
    .checked(&[Git("svc-develop-team/so-vits-svc", "730930d")])
    .goes_in("configs/config.json")
    .paths(&["so-vits-svc/", "inference/infer_tool.py|slice_inference"])
    .prints(&["all_in_mem"])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "train.batch_size").default("6").when(&[Not(&CONVERTS)]),
        switch(Key::Fp16, "train.fp16_run").default("false").when(&[Not(&CONVERTS)]),
        set(For(StreamData), "train.all_in_mem", "false").default("false"),
        lower(For(ReduceInput), "clip")
            .on("20")
            .default("0")
            .also(&["-cl"])
            .written(Flags)
            .goes_in("inference_main.py")
            .when(&[CONVERTS])
            .action("convert fewer seconds at a time", "每次转换更短的片段"),
    ]);

const CONVERTS: When = Under(&["inference_main.py", "inference/infer_tool.py"]);
