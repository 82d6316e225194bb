use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("demucs", "Demucs", Layer::Application, &[Flags])
    .checked(&[Pip("demucs", "4.1.0")])
    .paths(&["demucs/separate.py"])
    .prints(&["Separated tracks will be stored in", "demucs.separate"])
    .commands(&["demucs "])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        // The default models refuse a segment of more than 7.8 seconds.
        lower(For(ReduceInput), "segment")
            .on("4")
            .action("separate fewer seconds at a time", "每次分离更短的片段"),
        lower(For(FewerWorkers), "jobs").default("0").also(&["-j"]),
        set(For(CpuOffload), "device", "cpu")
            .also(&["-d"])
            .action("run it on the CPU", "改在 CPU 上运行"),
    ]);
