use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("mergekit", "mergekit", Layer::Application, &[Flags])
    .checked(&[Pip("mergekit", "0.1.5")])
    .package("mergekit")
    .paths(&["mergekit/scripts/run_yaml.py"])
    .prints(&["mergekit-yaml"])
    .commands(&["mergekit-yaml "])
    .traits(&[RunsModels, TurnsOffGradients])
    .options(&[
        set(For(LowMemoryLoad), "lazy-unpickle", "true").default("false"),
        set(For(LowMemoryLoad), "out-shard-size", "1B")
            .default("5B")
            .action("write the result in smaller files", "把结果写成更小的分片"),
        remove(For(CpuOffload), "low-cpu-memory"),
        remove(For(CpuOffload), "read-to-gpu"),
        remove(For(CpuOffload), "cuda").action("merge on the CPU", "改在 CPU 上合并"),
    ]);
