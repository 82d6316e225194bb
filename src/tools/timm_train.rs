//! The training script in timm's repository.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("timm-train", "timm's train.py", Layer::Application, &[Flags])
        .checked(&[Git("huggingface/pytorch-image-models", "aa4b585")])
        .paths(&["pytorch-image-models/train.py"])
        .prints(&[
            "Training with a single process on 1 device",
            "Training in distributed mode with multiple processes, 1 device",
        ])
        .role(Role::Trains)
        .traits(&[TurnsOffGradients, KeepsNoLosses])
        .options(&[
            number(Key::EvalBatch, "validation-batch-size").also(&["-vb"]),
            number(Key::Batch, "batch-size").also(&["-b"]).default("128"),
            number(Key::Accumulation, "grad-accum-steps").default("1"),
            number(Key::Resolution, "img-size"),
            number(Key::Workers, "workers").also(&["-j"]).default("4"),
            switch(Key::Checkpointing, "grad-checkpointing").default("false"),
            set(on(Key::Bf16), "amp-dtype", "bfloat16")
                .needs(&[("amp", "true")])
                .when(&[Not(&Uses(Key::MixedPrecision))]),
            switch(Key::MixedPrecision, "amp").default("false"),
            set(For(CpuOffload), "model-ema-force-cpu", "true")
                .action("keep the averaged weights in RAM", "把 EMA 权重放在内存里")
                .when(&[Shows(&["model-ema"])]),
            remove(Unpin, "pin-mem"),
            sign(Key::MixedPrecision, On, "Using native Torch AMP"),
            sign(Key::MixedPrecision, Off, "AMP not enabled"),
        ]);
