use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::TensorRt, Layer::Framework, Python).role(Role::Infers).options(&[snippet(
        Fix::ReduceWorkspace,
        "config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 1 << 30)",
    )]);
