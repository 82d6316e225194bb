use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Nccl, Layer::Framework, &[Variable])
    .checked(&[Git("NVIDIA/nccl", "5067397"), super::docker::MANUAL])
    .traits(&[OwnsSharedMemory])
    .options(&[
        super::docker::SHM,
        super::docker::HOST_SHM,
        set(For(RaiseShm), "NCCL_SHM_DISABLE", "1")
            .default("0")
            .action("have NCCL do without /dev/shm", "让 NCCL 不使用 /dev/shm")
            .cost(Cost::Slower),
        set(For(ReduceWorkspace), "NCCL_NVLS_ENABLE", "0")
            .default("2")
            .when(&[Shows(&["transport/nvls.cc"])])
            .action("turn off NVLink SHARP and its buffers", "关闭 NVLink SHARP，省去其缓冲区"),
        lower(For(ReduceWorkspace), "NCCL_BUFFSIZE")
            .default("4194304")
            .when(&[Reports])
            .action("make NCCL's buffers smaller", "减小 NCCL 的缓冲区"),
    ]);
