use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("funasr", "FunASR", Layer::Library, &[Call("model.generate")])
        .checked(&[Pip("funasr", "1.4.16")])
        .package("funasr")
        .paths(&["funasr/"])
        .prints(&[
            "funasr version:",
            "from funasr import",
            "batch_size_threshold_s",
            "++dataset_conf.",
        ])
        .traits(&[TurnsOffGradients, KeepsNoLosses])
        .options(&[
            lower(For(ReduceBatch), "++dataset_conf.batch_size").written(OVERRIDE).when(&[TRAINS]),
            lower(For(ReduceInput), "++dataset_conf.max_token_length")
                .default("2048")
                .written(OVERRIDE)
                .when(&[TRAINS])
                .action("leave out the longest recordings", "过滤掉最长的音频"),
            switch(Key::Fp16, "++train_conf.use_fp16").written(OVERRIDE).when(&[TRAINS]),
            lower(For(ReduceBatch), "batch_size_s")
                .default("300")
                .when(&[SPLITS, Not(&TRAINS)])
                .action("put fewer seconds of audio in a batch", "减少每批音频的总秒数"),
            set(For(ReduceInput), "vad_model", "fsmn-vad")
                .written(Call("AutoModel"))
                .when(&[Not(&SPLITS), Not(&TRAINS)])
                .action("cut long audio at its pauses", "在停顿处切分长音频"),
            code(
                For(ReduceInput),
                r#"AutoModel(..., vad_kwargs={"max_single_segment_time": 30000})"#,
            )
            .written(Python)
            .when(&[Not(&Shows(&["max_single_segment_time"])), Not(&TRAINS)])
            .action("cut the audio into pieces of at most 30 s", "把音频切成不超过 30 秒的片段"),
            lower(For(ReduceInput), "max_single_segment_time")
                .default("60000")
                .written(Form("\"", "\": ", ""))
                .goes_in("vad_kwargs")
                .when(&[Not(&TRAINS)])
                .action(
                    "cut the audio into shorter pieces (in ms)",
                    "把音频切成更短的片段（单位毫秒）",
                ),
        ]);

const OVERRIDE: Syntax = Form("", "=", "");
const TRAINS: When =
    Either(&[Under(&["funasr/bin/train", "train_utils/trainer"]), Shows(&["++train_conf."])]);
const SPLITS: When = Either(&[Under(&["|inference_with_vad"]), Shows(&["vad_model="])]);
