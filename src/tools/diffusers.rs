use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("diffusers", "Diffusers", Layer::Library, &[Python])
    .checked(&[Pip("diffusers", "0.43.0"), Pip("diffusers", "0.30.3")])
    .paths(&["diffusers/"])
    .prints(&[
        "DiffusionPipeline",
        "StableDiffusionXLPipeline",
        "FluxPipeline",
        "AutoPipelineFor",
        "Loading pipeline components",
        "enable_model_cpu_offload",
        "enable_sequential_cpu_offload",
    ])
    .traits(&[Diffuses, HasOwnLoop])
    .presumed(&[
        Has(Clue::UnderDiffusion),
        Job(Role::Infers),
        With(&super::pytorch::TOOL),
        Either(&[Shows(&["pipe"]), Not(&Traced)]),
    ])
    .package("diffusers")
    .options(&[
        code(any(Key::Resolution), "pipe(..., height={}, width={})").when(&[IN_PIPELINE]),
        number(Key::Batch, "num_images_per_prompt")
            .written(Call("pipe"))
            .when(&[IN_PIPELINE, Shows(&["num_images_per_prompt"])]),
        code(any(Key::Dtype), "from_pretrained(..., dtype=torch.{})")
            .when(&[SurelySince(Version(0, 40))]),
        code(any(Key::Dtype), "from_pretrained(..., torch_dtype=torch.{})"),
        code(on(Key::Checkpointing), "transformer.enable_gradient_checkpointing()")
            .when(&[IN_TRANSFORMER, Not(&IN_UNET)]),
        code(on(Key::Checkpointing), "unet.enable_gradient_checkpointing()").when(&[IN_UNET]),
        code(on(Key::Checkpointing), "unet.enable_gradient_checkpointing()  # or transformer"),
        code(on(Key::Offload), r#"pipe.enable_model_cpu_offload()  # in place of pipe.to("cuda")"#)
            .when(&[IN_PIPELINE, Not(&OFFLOADS)]),
        code(For(CpuOffload), "pipe.enable_sequential_cpu_offload()")
            .action("offload layer by layer, which is much slower", "改为逐层卸载；会慢很多")
            .note("in place of enable_model_cpu_offload()", "替换 enable_model_cpu_offload()")
            .when(&[IN_PIPELINE, OFFLOADS, Not(&Shows(&["enable_sequential_cpu_offload"]))]),
        code(on(Key::Quantized), FOUR_BITS)
            .note("needs bitsandbytes", "需要安装 bitsandbytes")
            .when(&[IN_PIPELINE, Since(Version(0, 34))]),
        // Only UNets can slice, and slicing would replace SDPA with something worse.
        code(For(EfficientAttention), "pipe.enable_attention_slicing()")
            .action("compute attention in slices", "分片计算注意力")
            .cost(Cost::Slower)
            .when(&[
                IN_PIPELINE,
                IN_UNET,
                Not(&Has(Clue::InFusedAttention)),
                Not(&Shows(&["enable_attention_slicing"])),
            ]),
        refuse(For(EfficientAttention), "it is using fused attention", "已经在使用融合注意力")
            .when(&[Has(Clue::InFusedAttention), Under(&["diffusers/models/"])]),
        lower(Tile, "decode_chunk_size")
            .on("2")
            .written(Call("pipe"))
            .action("decode fewer frames at a time", "每次解码更少的帧")
            .when(&[STABLE_VIDEO]),
        code(Tile, "pipe.vae.enable_tiling()").when(&[
            IN_PIPELINE,
            Not(&Shows(&["enable_tiling", "enable_vae_tiling"])),
            Not(&STABLE_VIDEO),
        ]),
        sign(Key::Offload, On, "enable_model_cpu_offload("),
        sign(Key::Offload, On, "enable_sequential_cpu_offload("),
        sign(Key::Checkpointing, On, ".enable_gradient_checkpointing("),
        sign(Key::Quantized, On, "PipelineQuantizationConfig("),
    ]);

/// A training script has no pipeline.
const IN_PIPELINE: When = Not(&Job(Role::Trains));
const STABLE_VIDEO: When = Shows(&["stable_video_diffusion"]);
const IN_UNET: When = Under(&["models/unet", "self.unet("]);
const IN_TRANSFORMER: When = Under(&["diffusers/models/transformers/", "self.transformer("]);
const OFFLOADS: When = Shows(&["enable_model_cpu_offload", "enable_sequential_cpu_offload"]);

const FOUR_BITS: &str = concat!(
    "from diffusers.quantizers import PipelineQuantizationConfig\n",
    "quant = PipelineQuantizationConfig(\n",
    r#"    "bitsandbytes_4bit", {"load_in_4bit": True}, ["transformer", "unet"])"#,
    "\nfrom_pretrained(..., quantization_config=quant)",
);
