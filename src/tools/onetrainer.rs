use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("onetrainer", "OneTrainer", Layer::Application, &[Window])
    .checked(&[Git("Nerogar/OneTrainer", "23df383")])
    .goes_in("training")
    .paths(&["OneTrainer/modules/", "modules/trainer/GenericTrainer.py", "modules/modelSetup/"])
    .prints(&["Nerogar/OneTrainer"])
    .role(Role::Trains)
    .traits(&[Diffuses, HasOwnLoop, KeepsNoLosses])
    .options(&[
        // Its presets set the batch, so the default says little.
        number(Key::Batch, "Local Batch Size"),
        number(Key::Accumulation, "Accumulation Steps"),
        number(Key::Resolution, "Resolution"),
        switch(Key::Checkpointing, "Gradient Checkpointing").default("true"),
        set(For(CpuOffload), "Layer Offload Fraction", "0.5").default("0"),
        set(OffloadActivations, "Offload Activations", "true"),
        set(For(LighterOptimizer), "Optimizer", "ADAMW_8BIT")
            .when(&[Not(&Shows(&["ADAMW_8BIT", "ADAFACTOR"]))]),
        number(Key::Workers, "Dataloader Threads").default("2").goes_in("general"),
    ]);
