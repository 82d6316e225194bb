use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("xtuner", "XTuner", Layer::Application, &[Form("", " = ", "")])
        .checked(&[Pip("xtuner", "0.2.0")])
        .package("xtuner")
        .paths(&["xtuner/tools/train.py"])
        .prints(&["xtuner train", "xtuner.engine.hooks"])
        .commands(&["xtuner train "])
        .role(Role::Trains)
        .traits(&[ReadsText, TurnsOffGradients, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "batch_size"),
            number(Key::Accumulation, "accumulative_counts"),
            number(Key::SeqLen, "max_length"),
            number(Key::Workers, "dataloader_num_workers"),
            set(For(ShardModel), "deepspeed", "deepspeed_zero3")
                .written(Flags)
                .when(&[ManyDevices, Not(&Shows(&["deepspeed_zero3"]))]),
            set(on(Key::Offload), "deepspeed", "deepspeed_zero2_offload")
                .written(Flags)
                .when(&[Not(&Shows(&["deepspeed_zero3"]))]),
            set(on(Key::Offload), "deepspeed", "deepspeed_zero3_offload")
                .written(Flags)
                .when(&[Shows(&["deepspeed_zero3"])]),
        ]);
