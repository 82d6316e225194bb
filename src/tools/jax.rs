use super::prelude::*;
use DeviceKind::{Hip, Tpu};

pub(super) const TOOL: Tool = Tool::of(Framework::Jax, Layer::Framework, &[Python])
    .checked(&[Pip("jax", "0.12.2"), Pip("jaxlib", "0.12.2"), Git("jax-ml/jax", "cec06d1")])
    .traits(&[RunsModels, Preallocates, AllocatesWholeProgram, HasOwnLoop])
    .package("jax")
    .options(&[
        code(on(Key::Checkpointing), "x = jax.checkpoint(block)(x)"),
        set(For(AdjustReservation), "XLA_PYTHON_CLIENT_PREALLOCATE", "false")
            .default("true")
            .written(Variable)
            .when(&[ON_GPU])
            .action(
                "take memory as it is needed, not at the start",
                "按需占用显存，不在启动时预留",
            ),
        // It is an error to set both of these.
        set(LiftCap, "XLA_CLIENT_MEM_FRACTION", "0.95")
            .written(Variable)
            .when(&[ON_GPU, NEW_FRACTION]),
        set(LiftCap, "XLA_PYTHON_CLIENT_MEM_FRACTION", "0.95")
            .default("0.75")
            .written(Variable)
            .when(&[ON_GPU, Not(&NEW_FRACTION)]),
        set(For(AllocatorConfig), "XLA_PYTHON_CLIENT_ALLOCATOR", "cuda_async")
            .written(Variable)
            .when(&[ON_GPU, Not(&Device(Hip)), Not(&Shows(&["ALLOCATOR=platform"]))]),
        set(For(AllocatorConfig), "XLA_PYTHON_CLIENT_ALLOCATOR", "platform")
            .written(Variable)
            .when(&[ON_GPU])
            .note("very slow", "会非常慢")
            .cost(Cost::Slower),
        code(
            For(EfficientAttention),
            r#"jax.nn.dot_product_attention(q, k, v, implementation="cudnn")"#,
        )
        .when(&[ON_GPU, Not(&Device(Hip))]),
        code(any(Key::Dtype), "params = jax.tree.map(lambda p: p.astype(jnp.{}), params)"),
        code(any(Key::ArrayDtype), "dtype=jnp.{}").when(&[Reports]),
        code(ChunkAnything, "jax.lax.map(f, xs, batch_size=32)")
            .note("in place of vmap, or of f on all the rows", "代替 vmap 或对所有行一次性调用 f"),
        code(ReadMemory, "jax.devices()[0].memory_stats()").when(&[Not(&OutOf(Resource::Host))]),
    ]);

const ON_GPU: When = Not(&Either(&[Device(Tpu), OutOf(Resource::Host)]));
const NEW_FRACTION: When = Shows(&["XLA_CLIENT_MEM_FRACTION"]);
