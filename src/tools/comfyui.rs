//! ComfyUI.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("comfyui", Layer::Application, Flags)
    .paths(&["comfy/"])
    .prints(&["Set vram state to", "ComfyUI"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        code(Key::Dtype, Any, "--force-fp16"),
        code(Key::Quantized, On, "--fp8_e4m3fn-unet"),
        code(Key::Offload, On, "--lowvram"),
        code(Key::Offload, Off, "--disable-pinned-memory"),
        snippet(Fix::EfficientAttention, "--use-split-cross-attention"),
        snippet(Fix::Chunk, "VAE Decode (Tiled)"),
        snippet(Fix::ReleaseReferences, "--cache-none"),
    ]);
