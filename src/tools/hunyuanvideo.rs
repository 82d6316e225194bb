use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("hunyuanvideo", "HunyuanVideo", Layer::Application, &[Flags])
        .checked(&[Git("Tencent-Hunyuan/HunyuanVideo", "fa14b00")])
        .paths(&["hyvideo/inference.py"])
        .prints(&["hyvideo.inference", "Got text-to-video model root path"])
        .role(Role::Infers)
        .traits(&[HasCommonTitle, TurnsOffGradients, Diffuses])
        .options(&[
            set(For(CpuOffload), "use-cpu-offload", "true"),
            set(on(Key::Quantized), "use-fp8", "true")
                .besides("with the FP8 weights as --dit-weight", "并用 --dit-weight 指定 FP8 权重"),
            code(For(ReduceInput), "--video-size 544 960")
                .action("lower the resolution", "降低分辨率")
                .when(&[Shows(&[
                    "video-size 720 1280",
                    "video_size=[720, 1280]",
                    "video_size=(720, 1280)",
                ])]),
            // A count of frames must be 4n+1, so it cannot be halved.
            set(For(ReduceInput), "video-length", "65")
                .default("129")
                .action("make fewer frames", "减少帧数")
                .when(&[Either(&[
                    Not(&Shows(&["video_length=", "--video-length"])),
                    Shows(&["video_length=129", "--video-length 129"]),
                ])]),
            number(Key::Batch, "num-videos").default("1"),
        ]);
