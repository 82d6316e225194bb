use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("coqui-tts", "Coqui TTS", Layer::Library, &[Keywords, Json])
        .checked(&[Pip("coqui-tts", "0.28.0"), Pip("coqui-tts-trainer", "0.4.0")])
        .paths(&["TTS/tts/models/", "TTS/tts/layers/", "TTS/bin/train_"])
        .prints(&["from TTS.api import", "from TTS.tts."])
        .traits(&[TurnsOffGradients, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "batch_size").when(&[TRAINS]),
            number(Key::EvalBatch, "eval_batch_size").when(&[TRAINS]),
            switch(Key::MixedPrecision, "mixed_precision").when(&[TRAINS]),
            lower(For(ReduceInput), "max_audio_len")
                .on("220500")
                .when(&[TRAINS, Not(&Under(&["xtts"]))])
                .action(
                    "leave out the longest recordings (in samples)",
                    "过滤掉最长的音频（单位为采样点）",
                ),
            set(For(ReduceInput), "split_sentences", "true")
                .default("true")
                .when(&[Not(&TRAINS)])
                .action("speak one sentence at a time", "逐句合成"),
        ]);

const TRAINS: When = Either(&[Job(Role::Trains), Under(&["trainer/trainer.py", "|train_step"])]);
