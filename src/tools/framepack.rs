use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("framepack", "FramePack", Layer::Application, &[Window])
    .checked(&[Git("lllyasviel/FramePack", "97fe5db")])
    .paths(&["diffusers_helper/"])
    .prints(&["High-VRAM Mode:", "DynamicSwap_HunyuanVideoTransformer3DModelPacked"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients, Diffuses])
    .options(&[
        raise(For(CpuOffload), "GPU Inference Preserved Memory (GB)")
            .default("6")
            .action(
                "leave more of the device free, so that more of the model stays in RAM",
                "多预留一些显存，让更多权重留在内存里",
            )
            .when(&[Not(&Shows(&["High-VRAM Mode: True"]))]),
        code(For(EfficientAttention), "pip install xformers").note(
            "it takes whichever attention kernel is installed",
            "它会使用已安装的注意力 kernel",
        ),
        refuse(any(Key::Batch), "it makes one video at a time", "它每次只生成一个视频"),
    ]);
