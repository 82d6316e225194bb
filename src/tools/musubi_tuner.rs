use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("musubi-tuner", "Musubi Tuner", Layer::Application, &[Flags, Toml])
        .checked(&[Git("kohya-ss/musubi-tuner", "30c658c")])
        .paths(&["musubi_tuner/"])
        .prints(&[
            "musubi_tuner",
            "hv_train_network",
            "wan_train_network",
            "qwen_image_train_network",
        ])
        .traits(&[Diffuses, HasOwnLoop, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "batch_size").when(&[CACHES]),
            number(Key::Batch, "batch_size")
                .default("1")
                .written(Toml)
                .goes_in("--dataset_config")
                .when(&[TRAINS]),
            number(Key::Accumulation, "gradient_accumulation_steps").default("1").when(&[TRAINS]),
            number(Key::Resolution, "resolution")
                .written(Toml)
                .goes_in("--dataset_config")
                .besides("then cache the latents again", "然后重新缓存 latent")
                .when(&[Not(&GENERATES)]),
            number(Key::Workers, "max_data_loader_n_workers").default("8").when(&[TRAINS]),
            switch(Key::Checkpointing, "gradient_checkpointing").default("false").when(&[TRAINS]),
            switch(Key::Quantized, "fp8_base").when(&[TRAINS]),
            raise(For(CpuOffload), "blocks_to_swap")
                .on("12")
                .note("each model has its own maximum", "每个模型的上限不同")
                .when(&[Not(&CACHES)]),
            set(For(LighterOptimizer), "optimizer_type", "adamw8bit")
                .when(&[TRAINS, Not(&Shows(&["adamw8bit", "8-bit AdamW", "Adafactor"]))]),
        ]);

const CACHES: When = Under(&["cache_latents.py", "cache_text_encoder_outputs.py"]);
const GENERATES: When = Under(&["generate_video.py|main", "generate_image.py|main"]);
const TRAINS: When = Not(&Either(&[CACHES, GENERATES]));
