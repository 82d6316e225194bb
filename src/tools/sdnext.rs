use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("sdnext", "SD.Next", Layer::Application, &[Flags])
    .checked(&[Git("vladmandic/sdnext", "058a7f0")])
    .paths(&["sdnext/modules/", "modules/processing_diffusers.py", "modules/sd_offload.py"])
    .prints(&["Starting SD.Next", "vladmandic/sdnext", "diffusers_offload_mode"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients, Diffuses])
    .options(&[
        number(Key::Batch, "Batch size").default("1").written(Window),
        number(Key::Resolution, "Width").written(Window).note("and Height", "Height 同理"),
        set(For(CpuOffload), "Offload GPU high watermark", "0.4")
            .needs(&[("Model offload mode", "balanced")])
            .written(Window)
            .goes_in("Settings > Model Offloading")
            .when(&[Not(&Shows(&["--lowvram"]))]),
        set(For(CpuOffload), "lowvram", "true"),
        set(on(Key::Quantized), "Quantization enabled", "Model")
            .written(Window)
            .goes_in("Settings > Model Quantization"),
        set(Tile, "VAE tiling", "true")
            .written(Window)
            .goes_in("Settings > Variational Auto Encoder")
            .when(&[Not(&Shows(&["--lowvram"]))]),
        lower(ShrinkTiles, "VAE tile size")
            .on("256")
            .written(Window)
            .goes_in("Settings > Variational Auto Encoder"),
    ]);
