use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("diffusers", Layer::Library, Python)
    .paths(&["diffusers/"])
    .prints(&["DiffusionPipeline"])
    .traits(&[Diffuses, HasOwnLoop])
    .package("Diffusers", "diffusers")
    .options(&[
        code(Key::Resolution, "pipe(..., height={}, width={})").when(IN_PIPELINE),
        code(Key::Dtype, "from_pretrained(..., torch_dtype=torch.{})"),
        turn_on(Key::Checkpointing, "unet.enable_gradient_checkpointing()"),
        turn_on(Key::Offload, r#"pipe.enable_model_cpu_offload()  # in place of pipe.to("cuda")"#)
            .when(IN_PIPELINE),
        snippet(Fix::EfficientAttention, "pipe.enable_attention_slicing()").when(IN_PIPELINE),
        snippet(Fix::Chunk, "pipe.vae.enable_tiling()").when(IN_PIPELINE),
        sign(Key::Offload, On, "enable_model_cpu_offload("),
        sign(Key::Offload, On, "enable_sequential_cpu_offload("),
    ]);

/// A training script has no pipeline.
const IN_PIPELINE: &[When] = &[Not(&Job(Role::Trains))];
