use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Cupy, Layer::Framework, &[Python])
    .checked(&[Pip("cupy-cuda12x", "14.3.0"), Git("cupy/cupy", "6b6d956")])
    .role(Role::Computes)
    .traits(&[CapsOnRequest, AlsoTrains])
    .options(&[
        remove(LiftCap, "CUPY_GPU_MEMORY_LIMIT").written(Variable),
        code(LiftCap, "cupy.get_default_memory_pool().set_limit(size=0)"),
        code(For(ReleaseReferences), "del array; cupy.get_default_memory_pool().free_all_blocks()"),
        code(
            For(CpuOffload),
            "cupy.cuda.set_allocator(cupy.cuda.MemoryPool(cupy.cuda.malloc_managed).malloc)",
        )
        .action(
            "let arrays spill to RAM, through managed memory",
            "用统一内存让数组可以溢出到内存",
        ),
        code(ChunkAnything, "cupy.concatenate([f(part) for part in cupy.array_split(x, 16)])")
            .note("f is the failing step and its reduction", "f 是出错的那一步及其后的归约"),
        code(any(Key::ArrayDtype), "dtype=cupy.{}"),
        code(ReadMemory, "cupy.get_default_memory_pool().used_bytes()"),
    ]);
