//! The training scripts in Diffusers' repository.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("diffusers-examples", "Diffusers' training scripts", Layer::Application, &[Flags])
        .checked(&[Git("huggingface/diffusers", "58eb52c")])
        .paths(&[
            "train_dreambooth",
            "train_text_to_image",
            "train_instruct_pix2pix",
            "examples/controlnet/train_",
            "train_controlnet_sdxl",
            "train_controlnet_flux",
            "train_lcm_distill",
        ])
        .prints(&["train_dreambooth", "train_text_to_image", "instance_data_dir"])
        .role(Role::Trains)
        .traits(&[Diffuses, HasOwnLoop, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "train_batch_size").also(&["Instantaneous batch size per device"]),
            number(Key::Accumulation, "gradient_accumulation_steps").default("1"),
            number(Key::Resolution, "resolution"),
            number(Key::Workers, "dataloader_num_workers").default("0"),
            switch(Key::Checkpointing, "gradient_checkpointing").default("false"),
            set(on(Key::Bf16), "mixed_precision", "bf16").when(&[Not(&Uses(Key::MixedPrecision))]),
            switch(Key::MixedPrecision, "mixed_precision").on("fp16"),
            set(For(LighterOptimizer), "use_8bit_adam", "true")
                .note("needs bitsandbytes", "需要安装 bitsandbytes"),
            remove(For(TrainFewerParams), "train_text_encoder")
                .action("leave the text encoder frozen", "不训练文本编码器"),
            code(For(TrainFewerParams), "train_dreambooth_lora.py")
                .action("train a LoRA, with this script", "改用这个脚本训练 LoRA")
                .when(&[Shows(&["train_dreambooth.py"])]),
            code(For(TrainFewerParams), "train_text_to_image_lora.py")
                .action("train a LoRA, with this script", "改用这个脚本训练 LoRA")
                .when(&[Shows(&["train_text_to_image.py"])]),
            code(For(TrainFewerParams), "train_text_to_image_lora_sdxl.py")
                .action("train a LoRA, with this script", "改用这个脚本训练 LoRA")
                .when(&[Shows(&["train_text_to_image_sdxl.py"])]),
            // Each of the rest is in some of the scripts only.
            set(For(EfficientAttention), "enable_xformers_memory_efficient_attention", "true")
                .note("needs xformers", "需要安装 xformers")
                .when(&[Under(&["models/unet"]), Not(&Has(Clue::InFusedAttention))]),
            set(For(CpuOffload), "offload", "true")
                .action(
                    "keep the idle VAE and text encoder in RAM",
                    "空闲的 VAE 和文本编码器放在内存里",
                )
                .when(&[Shows(&[
                    "train_dreambooth_lora_flux2",
                    "train_dreambooth_lora_hidream",
                    "train_dreambooth_lora_lumina2",
                    "train_dreambooth_lora_qwen_image",
                    "train_dreambooth_lora_sana",
                    "train_dreambooth_lora_z_image",
                ])]),
            set(For(CpuOffload), "cache_latents", "true")
                .action("encode the images once, and unload the VAE", "预先编码图像，然后卸载 VAE")
                .cost(Cost::Free)
                .when(&[Shows(&["train_dreambooth_lora_flux", "train_dreambooth_lora_sd3"])]),
            set(For(CpuOffload), "offload_ema", "true")
                .action("keep the averaged weights in RAM", "把 EMA 权重放在内存里")
                .when(&[Shows(&["train_text_to_image.py"]), Shows(&["use_ema"])]),
        ]);
