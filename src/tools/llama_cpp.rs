//! llama.cpp.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::LlamaCpp, Layer::Framework, Flags)
    .role(Role::Serves)
    .traits(&[RunsModels, PlacesLayers, PrintsOtherNames])
    .options(&[
        number(Key::Batch, "-ub"),
        number(Key::Context, "-c"),
        code(Key::Offload, On, "-ngl <N>"),
        code(Key::Sharded, On, "-sm layer"),
        code(Key::CacheDtype, Any, "-ctk q8_0 -ctv q8_0 -fa on"),
        snippet(Fix::EfficientAttention, "-fa on"),
    ]);
