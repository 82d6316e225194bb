use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("stable-diffusion-webui", Layer::Application, Flags)
    .paths(&["stable-diffusion-webui", "modules/sd_"])
    .prints(&["Launching Web UI"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[turn_on(Key::Offload, "--medvram"), snippet(Fix::EfficientAttention, "--xformers")]);
