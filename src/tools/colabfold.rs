use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("colabfold", "ColabFold", Layer::Application, &[Flags])
    .checked(&[Pip("colabfold", "1.6.3")])
    .package("colabfold")
    .paths(&["colabfold/batch.py"])
    .prints(&["Running colabfold", "colabfold_batch", "Not Enough GPU memory?"])
    .commands(&["colabfold_batch "])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .called(&["LocalColabFold"])
    .options(&[
        set(For(ReduceInput), "max-msa", "128:256")
            .when(&[Not(&Shows(&["max-msa 64:", "max-msa 32:", "max-msa 16:"]))])
            .action("use fewer sequences of the alignment", "少用一些比对序列"),
        remove(For(CpuOffload), "disable-unified-memory")
            .action("let it spill into RAM", "允许借用内存"),
    ]);
