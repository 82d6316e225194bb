//! AUTOMATIC1111's web UI, as Forge's history holds it between 1.7 and 1.8.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("stable-diffusion-webui", "stable-diffusion-webui", Layer::Application, &[Flags])
        .checked(&[Git("lllyasviel/stable-diffusion-webui-forge", "c8a5322")])
        .goes_in("COMMANDLINE_ARGS")
        .paths(&["stable-diffusion-webui", "/sd-webui", "modules/sd_", "modules/call_queue.py"])
        .prints(&[
            "Launching Web UI",
            "stable-diffusion-webui",
            "Applying attention optimization",
            "COMMANDLINE_ARGS",
            "webui-user.",
            "medvram",
            "AUTOMATIC1111",
            "A1111",
            "sd_model_checkpoint",
        ])
        .role(Role::Infers)
        .traits(&[TurnsOffGradients, Diffuses])
        .called(&["txt2img", "img2img", "SD WebUI"])
        .options(&[
            BATCH,
            HIRES,
            WIDTH,
            set(For(CpuOffload), "medvram", "true").when(&[Not(&Shows(&["lowvram"]))]),
            set(For(CpuOffload), "lowvram", "true")
                .besides("in place of --medvram", "替换 --medvram"),
            set(For(EfficientAttention), "xformers", "true").when(&[
                Not(&Either(&[Device(DeviceKind::Hip), Device(DeviceKind::Mps)])),
                Not(&Shows(&["optimization: xformers", "directml", "opt-sub-quad-attention"])),
            ]),
            set(For(EfficientAttention), "opt-sub-quad-attention", "true")
                .besides("in place of any other attention flag", "替换其他注意力参数")
                .cost(Cost::Slower),
            remove(For(SmallerDtype), "no-half").note(
                "--upcast-sampling guards against black images",
                "出黑图时加 --upcast-sampling",
            ),
            set(on(Key::Quantized), "FP8 weight", "Enable")
                .default("Disable")
                .written(Window)
                .goes_in("Settings > Optimizations")
                .when(&[Since(Version(1, 8))]),
            UPSCALER_TILES,
            sign(Key::Attention, Word("xformers"), "optimization: xformers"),
            sign(Key::Attention, Word("xformers"), "--xformers"),
            set(Tile, "VAE type for decode", "TAESD")
                .default("Full")
                .written(Window)
                .goes_in("Settings > VAE")
                .action("decode with the small, approximate VAE", "改用小型的近似 VAE 解码")
                .cost(Cost::ChangesResults)
                .when(&[Under(&["decode_first_stage"])]),
        ]);

// Forge has the same controls.
pub(super) const BATCH: Row =
    number(Key::Batch, "Batch size").default("1").written(Window).goes_in("txt2img / img2img");
pub(super) const WIDTH: Row = number(Key::Resolution, "Width")
    .written(Window)
    .goes_in("txt2img / img2img")
    .note("and Height", "Height 同理");
pub(super) const HIRES: Row = set(For(ReduceInput), "Upscale by", "1.5")
    .default("2")
    .written(Window)
    .goes_in("Hires. fix")
    .action("enlarge less in the second pass", "降低高清修复的放大倍数")
    .when(&[Shows(&[
        "sample_hr_pass",
        "Hires upscale",
        "Hires. fix",
        "hires fix",
        "高分辨率修复",
    ])]);
pub(super) const UPSCALER_TILES: Row = lower(ShrinkTiles, "Tile size for ESRGAN upscalers")
    .default("192")
    .on("192")
    .written(Window)
    .goes_in("Settings > Upscaling")
    .when(&[Under(&["esrgan"])]);
