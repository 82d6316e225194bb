use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Mlx, Layer::Framework, &[Python])
    .checked(&[Pip("mlx", "0.32.5")])
    .options(&[
        code(For(ReleaseReferences), "mx.eval(outputs); mx.clear_cache()")
            .note("at the end of each step", "在每一步结束时调用"),
        code(DropModel, "del model; gc.collect(); mx.clear_cache()"),
        code(on(Key::Checkpointing), "x = mlx.nn.utils.checkpoint(block)(x)"),
        code(on(Key::Quantized), "mlx.nn.quantize(model, bits=4)"),
        code(any(Key::Dtype), "model.set_dtype(mx.{})"),
        code(For(EfficientAttention), "mx.fast.scaled_dot_product_attention(q, k, v, scale=scale)"),
        code(ReadMemory, "mx.get_active_memory()"),
    ]);
