use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Jax, Layer::Framework, Python)
    .traits(&[RunsModels, Preallocates, AllocatesWholeProgram, HasOwnLoop])
    .package("JAX", "jax")
    .options(&[
        turn_on(Key::Checkpointing, "jax.checkpoint(block)"),
        code(Key::Fraction, "XLA_PYTHON_CLIENT_PREALLOCATE=false").written(Variable),
        snippet(Fix::AllocatorConfig, "XLA_PYTHON_CLIENT_ALLOCATOR=platform").written(Variable),
        recipe(ChunkAnything, "jax.lax.map(f, xs, batch_size=<N>)"),
        snippet(Fix::Chunk, "jax.lax.map(f, xs, batch_size=<N>)"),
        recipe(ReadMemory, "jax.devices()[0].memory_stats()").when(&[Not(&OutOf(Resource::Host))]),
    ]);
