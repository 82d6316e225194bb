use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("comfyui", Layer::Application, Flags)
    .paths(&["comfy/"])
    .prints(&["Set vram state to", "ComfyUI"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        code(Key::Dtype, "--force-fp16"),
        turn_on(Key::Quantized, "--fp8_e4m3fn-unet"),
        turn_on(Key::Offload, "--lowvram"),
        turn_off(Key::Offload, "--disable-pinned-memory"),
        snippet(Fix::EfficientAttention, "--use-split-cross-attention"),
        snippet(Fix::Chunk, "VAE Decode (Tiled)"),
        snippet(Fix::ReleaseReferences, "--cache-none"),
    ]);
