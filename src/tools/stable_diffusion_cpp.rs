//! It fails in ggml's words, which are taken for llama.cpp's, so it refuses that tool's options.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("stable-diffusion.cpp", "stable-diffusion.cpp", Layer::Library, &[Flags])
        .checked(&[Git("leejet/stable-diffusion.cpp", "97d2990")])
        .prints(&["stable-diffusion.cpp", "ggml_extend.hpp"])
        .commands(&["sd-cli ", "sd-server "])
        .role(Role::Infers)
        .traits(&[TurnsOffGradients, Diffuses])
        .options(&[
            set(Tile, "vae-tiling", "true"),
            set(ShrinkTiles, "vae-tile-size", "16x16")
                .default("32x32")
                .when(&[Shows(&["--vae-tiling"])]),
            set(For(CpuOffload), "vae-on-cpu", "true")
                .action("run the VAE on the CPU", "在 CPU 上运行 VAE")
                .when(&[IN_VAE]),
            set(For(CpuOffload), "offload-to-cpu", "true").action(
                "keep the weights in RAM until they are needed",
                "权重先放在内存里，用到时再载入",
            ),
            set(For(CpuOffload), "clip-on-cpu", "true")
                .action("run the text encoders on the CPU", "在 CPU 上运行文本编码器"),
            set(For(CpuOffload), "stream-layers", "true")
                .needs(&[("offload-to-cpu", "true"), ("max-vram", "-1")])
                .action("bring the model in block by block", "把模型逐块载入显卡")
                .note("needs a recent build", "需要较新的版本"),
            set(For(EfficientAttention), "diffusion-fa", "true")
                .when(&[Not(&IN_VAE), Not(&Shows(&["Using flash attention"]))]),
            number(Key::Resolution, "width").also(&["-W"]).note("and --height", "--height 同理"),
            set(on(Key::Quantized), "type", "q8_0")
                .action("convert the weights to 8 bits as they load", "加载时把权重转成 8 位")
                .when(&[Not(&Shows(&[".gguf", "--type q"]))]),
            refuse(any(Key::Batch), "it makes one image at a time", "它每次只生成一张图"),
            refuse(any(Key::Context), "an image model has no context", "图像模型没有上下文长度"),
            refuse(QuantizeCache, "an image model has no KV cache", "图像模型没有 KV 缓存"),
        ]);

const IN_VAE: When = Shows(&[
    "vae: failed to allocate",
    "vae alloc compute",
    "vae decode compute failed",
    "vae encode compute failed",
]);
