//! The fork of stable-diffusion-webui, which manages memory itself and ignores `--medvram`.

use super::{prelude::*, webui};

pub(super) const TOOL: Tool = Tool::new("forge", "Forge", Layer::Application, &[Flags])
    .checked(&[Git("lllyasviel/stable-diffusion-webui-forge", "dfdcbab")])
    .goes_in("COMMANDLINE_ARGS")
    .paths(&[
        "webui-forge",
        "modules_forge/",
        "backend/memory_management.py",
        "backend/diffusion_engine/",
        "backend/patcher/",
    ])
    .prints(&[
        "webui-forge",
        "stable-diffusion-webui-forge",
        "Forge WebUI",
        "[Memory Management] Target",
        "[GPU Setting] You will use",
        "Diffusion in Low Bits",
    ])
    .role(Role::Infers)
    .traits(&[HasCommonTitle, TurnsOffGradients, Diffuses])
    .called(&["SD Forge", "WebUI Forge", "SD Forge", "WebUI Forge"])
    .options(&[
        webui::BATCH,
        webui::HIRES,
        webui::WIDTH,
        remove(For(CpuOffload), "always-gpu"),
        remove(For(CpuOffload), "always-high-vram"),
        lower(For(CpuOffload), "GPU Weights (MB)")
            .written(Window)
            .goes_in("UI > all")
            .action("keep fewer weights on the device", "减少留在显卡上的权重"),
        set(For(CpuOffload), "always-offload-from-vram", "true"),
        set(on(Key::Quantized), "Diffusion in Low Bits", "float8-e4m3fn")
            .default("Automatic")
            .written(Window)
            .goes_in("UI > all")
            .when(&[Not(&Shows(&["nf4", "gguf", "float8"]))]),
        remove(For(SmallerDtype), "all-in-fp32"),
        set(For(EfficientAttention), "attention-split", "true")
            .needs(&[("disable-xformers", "true")])
            .action("compute attention in slices", "分片计算注意力")
            .cost(Cost::Slower),
        set(Tile, "Enabled for VAE (always tiled)", "true")
            .written(Window)
            .goes_in("Never OOM Integrated")
            .when(&[Not(&Shows(&["NeverOOM Enabled for VAE"])), Not(&Under(&["esrgan"]))]),
        webui::UPSCALER_TILES,
        remove(Unpin, "pin-shared-memory"),
        set(Unpin, "Swap Location", "CPU").default("CPU").written(Window).goes_in("UI > all"),
    ]);
