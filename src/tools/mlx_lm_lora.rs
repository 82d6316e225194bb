//! MLX-LM's command for fine-tuning, which shares no option with its others.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("mlx-lm.lora", "MLX-LM", Layer::Application, &[Flags])
    .checked(&[Pip("mlx-lm", "0.32.2")])
    .paths(&["mlx_lm/lora.py"])
    .prints(&["mlx_lm.lora", "mlx_lm lora"])
    .commands(&["mlx_lm.lora "])
    .role(Role::Trains)
    .traits(&[HasCommonTitle, ReadsText, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "batch-size").default("4"),
        number(Key::Accumulation, "grad-accumulation-steps").default("1"),
        number(Key::SeqLen, "max-seq-length").default("2048"),
        switch(Key::Checkpointing, "grad-checkpoint").default("false"),
        switch(Key::Lora, "fine-tune-type").on("lora").off("full").default("lora"),
        lower(For(TrainFewerParams), "num-layers")
            .on("8")
            .default("16")
            .action("tune fewer layers", "减少微调的层数"),
        set(For(LighterOptimizer), "optimizer", "adafactor").default("adam"),
    ]);
