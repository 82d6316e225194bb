use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Nccl, Layer::Framework, Shell)
    .traits(&[OwnsSharedMemory])
    .options(&[snippet(Fix::RaiseShm, "docker run --shm-size=8g")]);
