use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Cupy, Layer::Framework, Python)
    .role(Role::Computes)
    .traits(&[CapsOnRequest, AlsoTrains])
    .options(&[
        code(Key::Fraction, "unset CUPY_GPU_MEMORY_LIMIT").written(Shell),
        snippet(Fix::ReleaseReferences, "cupy.get_default_memory_pool().free_all_blocks()"),
    ]);
