use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("boltz", "Boltz", Layer::Application, &[Flags])
    .checked(&[Pip("boltz", "2.2.1")])
    .paths(&["boltz/main.py"])
    .prints(&["boltz predict"])
    .called(&["Boltz-1", "Boltz-2"])
    .commands(&["boltz predict "])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        lower(For(ReduceInput), "max_msa_seqs")
            .default("8192")
            .action("use fewer sequences of the alignment", "少用一些比对序列"),
        lower(For(ReduceBatch), "max_parallel_samples")
            .default("5")
            .when(&[Shows(&["--diffusion_samples"])])
            .action("predict fewer samples at once", "减少同时预测的样本数"),
        number(Key::Workers, "num_workers").default("2"),
    ]);
