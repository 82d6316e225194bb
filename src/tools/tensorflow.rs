use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::TensorFlow, Layer::Framework, Python)
    .traits(&[RunsModels, CountsTensors, Preallocates, BuildsModels, SuggestsAllocatorOptions])
    .package("TensorFlow", "tensorflow")
    .options(&[
        number(Key::Batch, "batch_size").written(Call("model.fit")),
        turn_on(Key::Bf16, r#"keras.mixed_precision.set_global_policy("mixed_bfloat16")"#),
        turn_on(Key::Fp16, r#"keras.mixed_precision.set_global_policy("mixed_float16")"#),
        turn_on(Key::Checkpointing, "tf.recompute_grad(block)"),
        code(Key::Fraction, "TF_FORCE_GPU_ALLOW_GROWTH=true").written(Variable),
        snippet(Fix::ReduceWorkspace, "TF_CUDNN_USE_AUTOTUNE=0").written(Variable),
        snippet(Fix::AllocatorConfig, "TF_GPU_ALLOCATOR=cuda_malloc_async").written(Variable),
        snippet(Fix::LighterOptimizer, "keras.optimizers.Adafactor()"),
        snippet(Fix::StreamData, "tf.data.Dataset.from_generator(...)"),
        snippet(Fix::ReleaseReferences, "keras.backend.clear_session()"),
        recipe(DropModel, "keras.backend.clear_session()"),
        recipe(ReadMemory, r#"tf.config.experimental.get_memory_info("GPU:0")"#)
            .when(&[Not(&OutOf(Resource::Host))]),
    ]);
