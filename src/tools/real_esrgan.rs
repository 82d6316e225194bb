use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("real-esrgan", "Real-ESRGAN", Layer::Library, &[Flags])
    .checked(&[Git("xinntao/Real-ESRGAN", "a4abfb2"), Pip("realesrgan", "0.3.0")])
    .paths(&["inference_realesrgan", "realesrgan/utils.py"])
    .prints(&["inference_realesrgan", "RealESRGANer(", HINT])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        lower(Tile, "tile").on("400").when(&[SCRIPT]),
        lower(Tile, "tile").on("400").written(UPSAMPLER).when(&[Not(&SCRIPT)]),
        lower(ShrinkTiles, "tile").on("200").when(&[SCRIPT]),
        lower(ShrinkTiles, "tile").on("200").written(UPSAMPLER).when(&[Not(&SCRIPT)]),
        remove(For(SmallerDtype), "fp32").when(&[SCRIPT]),
        set(any(Key::Dtype), "half", "true")
            .written(UPSAMPLER)
            .when(&[Not(&SCRIPT), OutOf(Resource::Device)]),
        lower(For(FewerWorkers), "num_process_per_gpu").default("1").when(&[SCRIPT]),
        refuse(any(Key::Batch), "it enlarges one image at a time", "它每次只放大一张图"),
    ]);

/// Its scripts print this in place of a traceback.
const HINT: &str = "try to set --tile with a smaller number";
const SCRIPT: When = Shows(&["inference_realesrgan", HINT]);
const UPSAMPLER: Syntax = Call("RealESRGANer");
