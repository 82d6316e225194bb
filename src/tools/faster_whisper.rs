use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("faster-whisper", "faster-whisper", Layer::Library, &[Keywords])
        .checked(&[Pip("faster-whisper", "1.2.1")])
        .package("faster-whisper")
        .paths(&["faster_whisper/"])
        .prints(&["faster_whisper", "BatchedInferencePipeline"])
        .built_on(&[&super::ctranslate2::TOOL])
        .role(Role::Infers)
        .options(&[
            // The plain model's `transcribe` takes no batch size.
            number(Key::Batch, "batch_size")
                .default("8")
                .written(Call("transcribe"))
                .when(&[BATCHED]),
            set(For(ReduceBatch), "beam_size", "1")
                .default("5")
                .written(Call("transcribe"))
                .action("decode with one beam", "只用一个 beam 解码")
                .cost(Cost::ChangesResults)
                .when(&[Not(&Under(&["transcribe.py|__init__", "whisperx/"]))]),
            refuse(any(Key::Batch), "it transcribes one window at a time", "它每次只转写一个窗口")
                .when(&[Not(&BATCHED), Not(&Shows(&["whisperx"]))]),
            set(on(Key::Quantized), "compute_type", "int8")
                .written(Call("WhisperModel"))
                .when(&[Not(&Shows(&["int8_float", "int8_bfloat"]))]),
            code(For(SmallerModel), r#"WhisperModel("small")"#)
                .when(&[Not(&super::whisper::SMALL)]),
            set(For(CpuOffload), "device", "cpu")
                .needs(&[("compute_type", "int8")])
                .written(Call("WhisperModel"))
                .action("run it on the CPU", "改在 CPU 上运行"),
        ]);

const BATCHED: When = Either(&[
    Under(&["generate_segment_batched", "_batched_segments_generator"]),
    Shows(&["BatchedInferencePipeline"]),
]);
