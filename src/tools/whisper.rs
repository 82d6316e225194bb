use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("openai-whisper", "Whisper", Layer::Library, &[Flags])
    .checked(&[Pip("openai-whisper", "20250625"), Pip("faster-whisper", "1.2.1")])
    .paths(&[
        "/whisper/__init__.py",
        "whisper/__init__.py|load_model",
        "/whisper/transcribe.py",
        "/whisper/decoding.py",
    ])
    .prints(&["whisper.load_model(", "openai-whisper"])
    .commands(&["whisper "])
    .traits(&[ComesInSizes])
    .called(&["OpenAI Whisper"])
    .options(&[
        set(For(SmallerModel), "model", "small").default("turbo").when(&[CLI, Not(&SMALL)]),
        set(For(SmallerModel), "model", "tiny").when(&[CLI]),
        code(For(SmallerModel), r#"whisper.load_model("small")"#).when(&[Not(&CLI), Not(&SMALL)]),
        code(For(SmallerModel), r#"whisper.load_model("tiny")"#)
            .when(&[Not(&CLI), Not(&Shows(&["load_model(\"tiny", "tiny.pt"]))]),
        set(For(ReduceBatch), "beam_size", "1")
            .default("5")
            .action("decode with one beam", "只用一个 beam 解码")
            .cost(Cost::ChangesResults)
            .when(&[CLI, Under(&["whisper/decoding.py"])]),
        refuse(any(Key::Batch), "it transcribes one window at a time", "它每次只转写一个窗口")
            .when(&[Under(&["whisper/transcribe.py", "whisper/__init__.py"])]),
        refuse(
            any(Key::Dtype),
            "it has no option for the type of its weights",
            "它没有设置权重类型的选项",
        ),
        code(on(Key::Quantized), r#"faster_whisper.WhisperModel(..., compute_type="int8")"#)
            .action(
                "run the same model in 8 bits with faster-whisper",
                "用 faster-whisper 以 8 位运行同一模型",
            )
            .when(&[Not(&Job(Role::Trains))]),
        set(For(CpuOffload), "device", "cpu")
            .action("run it on the CPU", "改在 CPU 上运行")
            .when(&[CLI]),
        set(For(CpuOffload), "device", "cpu")
            .written(Call("whisper.load_model"))
            .action("run it on the CPU", "改在 CPU 上运行"),
    ]);

const CLI: When = Either(&[Under(&["transcribe.py|cli"]), Shows(&["bin/whisper", "whisper.exe"])]);

/// The model is `small` or smaller already.
pub(super) const SMALL: When = Shows(&[
    "model small",
    "model base",
    "model tiny",
    "model(\"small",
    "model(\"base",
    "model(\"tiny",
    "model('small",
    "model('base",
    "model('tiny",
    "small.pt",
    "base.pt",
    "tiny.pt",
]);
