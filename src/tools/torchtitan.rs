use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("torchtitan", "torchtitan", Layer::Application, &[Flags, Toml])
        .checked(&[Pip("torchtitan", "0.4.0"), Pip("torchtitan", "0.2.0")])
        .package("torchtitan")
        .paths(&["torchtitan/train"])
        .prints(&["[titan] 20", "torchtitan.train", "--training.local_batch_size"])
        .role(Role::Trains)
        .traits(&[BuildsModels, ShardsState, DerivesAccumulation, KeepsNoLosses, TurnsOffGradients])
        .options(&[
            number(Key::Batch, "training.local_batch_size").when(&[Not(&RECIPES)]),
            number(Key::SeqLen, "training.seq_len").when(&[Not(&RECIPES)]),
            set(on(Key::Checkpointing), "activation_checkpoint.mode", "full")
                .when(&[Not(&RECIPES), Not(&Shows(&["Applied full activation checkpointing"]))]),
            switch(Key::Offload, "training.enable_cpu_offload")
                .default("false")
                .when(&[Not(&RECIPES)]),
            lower(For(ReduceBatch), "training.num_tokens_per_microbatch_per_dp_rank")
                .written(Form("config.", " = ", ""))
                .when(&[RECIPES]),
            set(on(Key::Offload), "training.enable_cpu_offload", "True")
                .written(Form("config.", " = ", ""))
                .when(&[RECIPES]),
        ]);

/// Releases whose settings are made in Python, and not on the command line.
const RECIPES: When = Either(&[
    SurelySince(Version(0, 4)),
    Under(&["torchtitan/training_engine.py"]),
    Shows(&["torchtitan_recipes", "num_tokens_per_microbatch"]),
]);
