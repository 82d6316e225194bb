//! The training scripts of sd-scripts, which the kohya_ss window also runs.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("kohya", "sd-scripts", Layer::Application, &[Flags, Toml])
    .checked(&[Git("kohya-ss/sd-scripts", "48d368f")])
    .paths(&["sd-scripts/", "kohya_ss/", "library/train_util.py", "library/sdxl_original_unet.py"])
    .prints(&[
        "kohya_ss",
        "sd-scripts",
        "running training / 学習開始",
        "max_data_loader_n_workers",
        "network_train_unet_only",
        "sdxl_train_network",
        "flux_train_network",
        "networks.lora",
    ])
    .role(Role::Trains)
    .traits(&[Diffuses, HasOwnLoop, KeepsNoLosses])
    .called(&["kohya"])
    .options(&[
        number(Key::Batch, "train_batch_size")
            .note(
                "a batch_size in the dataset's file overrides it",
                "数据集配置里的 batch_size 优先",
            )
            .when(&[Shows(&["dataset_config"])]),
        number(Key::Batch, "train_batch_size").also(&["batch size per device / バッチサイズ"]),
        number(Key::Accumulation, "gradient_accumulation_steps")
            .default("1")
            .when(&[Not(&Shows(&["fused_backward_pass"]))]),
        // In a file it must be a string.
        number(Key::Resolution, "resolution").unit(""),
        number(Key::Workers, "max_data_loader_n_workers").default("8"),
        switch(Key::Checkpointing, "gradient_checkpointing").default("false"),
        set(on(Key::Bf16), "mixed_precision", "bf16").when(&[Not(&Uses(Key::MixedPrecision))]),
        switch(Key::MixedPrecision, "mixed_precision").on("fp16"),
        set(For(SmallerDtype), "full_bf16", "true")
            .needs(&[("mixed_precision", "bf16")])
            .when(&[Not(&LORA), Either(&[FLUX, SDXL])]),
        switch(Key::Quantized, "fp8_base").when(&[LORA]),
        set(For(EfficientAttention), "sdpa", "true").when(&[
            Not(&FLUX),
            Not(&SD3),
            Not(&Shows(&["xformers", "mem_eff_attn", "SDPA for"])),
        ]),
        set(For(LighterOptimizer), "optimizer_type", "AdamW8bit").when(&[Not(&Shows(&[
            "AdamW8bit",
            "8-bit AdamW",
            "use_8bit_adam",
            "Adafactor",
        ]))]),
        set(For(LighterOptimizer), "optimizer_type", "Adafactor").note(
            "with relative_step=False and scale_parameter=False in optimizer_args",
            "并在 optimizer_args 里加上 relative_step=False 和 scale_parameter=False",
        ),
        set(For(LighterOptimizer), "fused_backward_pass", "true")
            .needs(&[("optimizer_type", "Adafactor"), ("gradient_accumulation_steps", "1")])
            .action("apply and free each gradient at once", "每个梯度算出后立即更新并释放")
            .when(&[Not(&LORA), Either(&[FLUX, SD3, SDXL])]),
        set(For(CpuOffload), "blocks_to_swap", "16").when(&[Either(&[FLUX, SD3]), Not(&SWAPS)]),
        // The most that FLUX.1 allows.
        set(For(CpuOffload), "blocks_to_swap", "35").when(&[FLUX, SWAPS]),
        set(For(CpuOffload), "cache_latents", "true")
            .also(&["cache_latents_to_disk"])
            .action("encode the images once, and unload the VAE", "预先编码图像，然后卸载 VAE")
            .note("not with color_aug or random_crop", "不能与 color_aug、random_crop 同用")
            .cost(Cost::Free)
            .when(&[Not(&Shows(&["caching latents"]))]),
        set(For(CpuOffload), "cache_text_encoder_outputs", "true")
            .needs(&[("network_train_unet_only", "true")])
            .action(
                "encode the captions once, and unload the encoders",
                "预先编码文本，然后卸载文本编码器",
            )
            .note(
                "not with shuffle_caption or caption dropout",
                "不能与 shuffle_caption、标签丢弃同用",
            )
            .cost(Cost::ChangesResults)
            .when(&[LORA, Either(&[FLUX, SD3, SDXL])]),
        set(For(StreamData), "cache_latents_to_disk", "true"),
        set(For(LowMemoryLoad), "lowram", "true"),
        set(For(TrainFewerParams), "network_train_unet_only", "true")
            .action("leave the text encoders frozen", "不训练文本编码器")
            .when(&[LORA]),
        lower(For(TrainFewerParams), "network_dim")
            .action("train a LoRA of lower rank", "降低 LoRA 的秩")
            .when(&[LORA]),
        to_lora("flux_train_network.py --network_module networks.lora_flux")
            .when(&[Not(&LORA), FLUX]),
        to_lora("sdxl_train_network.py --network_module networks.lora").when(&[Not(&LORA), SDXL]),
        to_lora("train_network.py --network_module networks.lora")
            .when(&[Not(&LORA), Shows(&["train_db.py", "fine_tune.py"])]),
        sign(Key::Lora, On, "create LoRA network"),
        sign(Key::Quantized, On, "enable fp8 training for U-Net"),
    ]);

const LORA: When = Either(&[
    Under(&["train_network.py"]),
    Shows(&["train_network", "network_module", "network_dim", "create LoRA network"]),
]);
const FLUX: When = Shows(&["flux_train", "flux_models", "lora_flux", "flux.1", "flux1-dev"]);
const SD3: When = Shows(&["sd3_train", "sd3_models"]);
const SDXL: When = Shows(&["sdxl_train", "sdxl_original_unet"]);
const SWAPS: When = Shows(&["blocks_to_swap"]);

const fn to_lora(command: &'static str) -> Row {
    code(For(TrainFewerParams), command)
        .action("train a LoRA, with this script", "改用这个脚本训练 LoRA")
}
