use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("whisperx", "WhisperX", Layer::Library, &[Keywords, Flags])
    .checked(&[Pip("whisperx", "3.8.6")])
    .package("whisperx")
    .paths(&["whisperx/"])
    .prints(&["whisperx"])
    .commands(&["whisperx "])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        number(Key::Batch, "batch_size").default("8").when(&[CLI]),
        number(Key::Batch, "batch_size"),
        set(on(Key::Quantized), "compute_type", "int8"),
        set(For(SmallerModel), "model", "small")
            .default("small")
            .written(Flags)
            .when(&[CLI, Not(&super::whisper::SMALL)]),
        code(For(SmallerModel), r#"whisperx.load_model("small", device)"#)
            .when(&[Not(&CLI), Not(&super::whisper::SMALL)]),
        lower(For(ReduceInput), "chunk_size")
            .default("30")
            .action("cut the audio into shorter pieces", "把音频切成更短的片段")
            .when(&[Under(&["whisperx/alignment.py"])]),
        set(For(CpuOffload), "device", "cpu")
            .needs(&[("compute_type", "int8")])
            .action("run it on the CPU", "改在 CPU 上运行"),
    ]);

const CLI: When = Under(&["whisperx/__main__.py", "bin/whisperx", "whisperx/transcribe.py"]);
