use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("whisper.cpp", "whisper.cpp", Layer::Application, &[Flags])
    .checked(&[Git("ggml-org/whisper.cpp", "233fe1f")])
    .prints(&[
        "whisper_model_load:",
        "whisper_init_from_file",
        "whisper_init_state:",
        "whisper-cli -m",
    ])
    .commands(&["whisper-cli "])
    .role(Role::Infers)
    .traits(&[RunsModels, ComesInSizes, TurnsOffGradients])
    .options(&[
        set(on(Key::Quantized), "model", "models/ggml-large-v3-turbo-q5_0.bin")
            .when(&[Shows(&["ggml-large"]), Not(&Shows(&["q5_0.bin"]))])
            .note(GET.0, GET.1),
        set(For(SmallerModel), "model", "models/ggml-small.bin")
            .when(&[Not(&Shows(&["ggml-small", "ggml-base", "ggml-tiny"]))])
            .note(GET.0, GET.1),
        set(For(ReduceBatch), "beam-size", "1")
            .also(&["-bs"])
            .needs(&[("best-of", "1")])
            .action("decode with one beam", "只用一个 beam 解码")
            .cost(Cost::ChangesResults),
        set(For(CpuOffload), "no-gpu", "true")
            .also(&["-ng"])
            .action("run it on the CPU", "改在 CPU 上运行"),
    ]);

const GET: (&str, &str) = ("get it with download-ggml-model.sh", "用 download-ggml-model.sh 下载");
