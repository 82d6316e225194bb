use super::keras::INFERS_BY_CALL;
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::TensorFlow, Layer::Framework, &[Python])
    .checked(&[Pip("tensorflow-cpu", "2.20.0"), Pip("keras", "3.16.0")])
    .traits(&[RunsModels, CountsTensors, Preallocates, BuildsModels, SuggestsAllocatorOptions])
    .package("tensorflow")
    .options(&[
        code(any(Key::Batch), "dataset.batch({})").when(&[Shows(&[".batch("])]),
        number(Key::Batch, "batch_size").written(Keywords).when(&[Under(&["client/session.py"])]),
        number(Key::Batch, "batch_size").written(Call("model.fit")).when(&[Not(&INFERS_BY_CALL)]),
        code(on(Key::Bf16), r#"tf.keras.mixed_precision.set_global_policy("mixed_bfloat16")"#)
            .note("before the model is built", "在构建模型之前调用"),
        code(on(Key::Fp16), r#"tf.keras.mixed_precision.set_global_policy("mixed_float16")"#)
            .note("before the model is built", "在构建模型之前调用"),
        code(on(Key::Checkpointing), "x = tf.recompute_grad(block)(x)"),
        set(For(AdjustReservation), "TF_FORCE_GPU_ALLOW_GROWTH", "true").written(Variable).action(
            "take memory as it is needed, not all at the start",
            "按需占用显存，不在启动时全部占满",
        ),
        set(For(ReduceWorkspace), "TF_CUDNN_USE_AUTOTUNE", "0").written(Variable),
        set(For(AllocatorConfig), "TF_GPU_ALLOCATOR", "cuda_malloc_async").written(Variable),
        code(For(LighterOptimizer), "optimizer=tf.keras.optimizers.Adafactor()"),
        code(For(TrainFewerParams), "base_model.trainable = False"),
        code(For(StreamData), "tf.data.Dataset.from_generator(rows, output_signature=spec)").note(
            "then batch it, and pass it in place of the arrays",
            "再分 batch，用它代替整个数组",
        ),
        code(For(ReleaseReferences), "tf.keras.backend.clear_session()"),
        code(DropModel, "del model; tf.keras.backend.clear_session()"),
        code(ReadMemory, r#"tf.config.experimental.get_memory_info("GPU:0")"#)
            .when(&[Not(&OutOf(Resource::Host))]),
    ]);
