use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::LlamaCpp, Layer::Framework, Flags)
    .role(Role::Serves)
    .traits(&[RunsModels, PlacesLayers, PrintsOtherNames])
    .commands(&["llama-server ", "llama-cli "])
    .options(&[
        number(Key::Batch, "-ub").also(&["n_ubatch"]).anywhere(),
        number(Key::Context, "-c"),
        number(Key::Context, "ctx-size").anywhere(),
        turn_on(Key::Offload, "-ngl <N>"),
        turn_on(Key::Sharded, "-sm layer"),
        code(Key::CacheDtype, "-ctk q8_0 -ctv q8_0 -fa on"),
        snippet(Fix::EfficientAttention, "-fa on"),
        number(Key::GpuLayers, "-ngl").also(&["n_gpu_layers"]).anywhere(),
    ]);
