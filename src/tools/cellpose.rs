//! Segmenting with Cellpose, but not training it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("cellpose", "Cellpose", Layer::Library, &[Flags])
    .checked(&[Pip("cellpose", "4.2.1.1")])
    .package("cellpose")
    .paths(&[
        "cellpose/models.py|eval",
        "cellpose/core.py|run_",
        "cellpose/dynamics.py|compute_masks",
    ])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        number(Key::Batch, "batch_size").default("8").when(&[CLI]),
        number(Key::Batch, "batch_size")
            .default("8")
            .written(Call("model.eval"))
            .when(&[Not(&CLI)]),
        remove(For(CpuOffload), "use_gpu")
            .action("run it on the CPU", "改在 CPU 上运行")
            .when(&[CLI]),
        set(For(CpuOffload), "gpu", "false")
            .written(Call("CellposeModel"))
            .action("run it on the CPU", "改在 CPU 上运行")
            .when(&[Not(&CLI)]),
    ]);

const CLI: When = Under(&["cellpose/__main__.py"]);
