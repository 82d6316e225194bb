use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("koboldcpp", "KoboldCpp", Layer::Application, &[Flags])
    .checked(&[Git("LostRuins/koboldcpp", "2da346a")])
    .paths(&["koboldcpp.py"])
    .prints(&["Welcome to KoboldCpp", "koboldcpp.py", "koboldcpp.exe", "blasbatchsize"])
    .commands(&["koboldcpp "])
    .role(Role::Serves)
    .traits(&[PlacesLayers, PrintsOtherNames])
    .options(&[
        number(Key::Context, "contextsize").default("4096"),
        number(Key::Batch, "blasbatchsize").default("512"),
        lower(For(CpuOffload), "gpulayers").on("16").default("-1"),
        set(QuantizeCache, "quantkv", "1")
            .default("0")
            .needs(&[("flashattention", "true")])
            .when(&[Not(&super::llama_cpp::CACHE_IS_QUANTIZED)]),
        set(For(EfficientAttention), "flashattention", "true")
            .when(&[Not(&super::llama_cpp::FLASH_IS_ON)]),
    ]);
