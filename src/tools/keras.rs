//! Keras 3 on any backend, and Keras 2. TensorFlow's file spells the same under `tf.keras`.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("keras", "Keras", Layer::Library, &[Python])
    .checked(&[Pip("keras", "3.16.0"), Pip("keras", "3.9.0"), Pip("keras", "2.15.0")])
    .package("keras")
    .paths(&["keras/"])
    .prints(&["keras."])
    .old_words(&[("keras/engine/", Version(2, 15)), ("keras/src/engine/", Version(2, 15))])
    .new_words(&[("keras/src/trainers/", Version(3, 0))])
    .options(&[
        // fit() takes no batch_size with data that comes in batches.
        code(any(Key::Batch), "dataset.batch({})").when(&[RUNS, Shows(&[".batch("])]),
        number(Key::Batch, "batch_size")
            .written(Keywords)
            .when(&[RUNS, Shows(&["from_directory(", "fit_generator(", "flow_from_dataframe("])])
            .note("where the data set is made", "在创建数据集的地方设置"),
        number(Key::Batch, "batch_size")
            .written(Call("model.predict"))
            .when(&[RUNS, Under(&[".predict("])]),
        number(Key::Batch, "batch_size")
            .written(Call("model.evaluate"))
            .when(&[RUNS, Under(&["model.evaluate("])]),
        number(Key::Batch, "batch_size")
            .written(Call("model.fit"))
            .when(&[RUNS, Not(&INFERS_BY_CALL)]),
        code(ChunkAnything, "model.predict(x, batch_size=32)").when(&[INFERS_BY_CALL]).action(
            "use predict, which works in batches; calling the model takes its whole input at once",
            "改用 predict 分批计算；直接调用模型会一次处理全部输入",
        ),
        code(on(Key::Bf16), r#"keras.mixed_precision.set_global_policy("mixed_bfloat16")"#)
            .when(OWN_NAME)
            .note("before the model is built", "在构建模型之前调用"),
        code(on(Key::Fp16), r#"keras.mixed_precision.set_global_policy("mixed_float16")"#)
            .when(OWN_NAME)
            .note("before the model is built", "在构建模型之前调用"),
        code(on(Key::Checkpointing), "x = keras.remat(block)(x)")
            .when(&[RUNS, SurelySince(Version(3, 9))]),
        code(For(LighterOptimizer), "optimizer=keras.optimizers.Adafactor()").when(OWN_NAME),
        code(For(TrainFewerParams), "base_model.trainable = False")
            .when(&[RUNS])
            .note("then compile again", "之后需重新 compile"),
        code(KeepSparse, r#"loss="sparse_categorical_crossentropy""#)
            .when(&[Under(&["to_categorical"])])
            .note(
                "with integer labels, and no to_categorical",
                "使用整数标签，去掉 to_categorical",
            ),
        code(For(ReleaseReferences), "keras.backend.clear_session()").when(OWN_NAME),
        code(DropModel, "del model; keras.backend.clear_session()").when(OWN_NAME),
        sign(Key::MixedPrecision, On, "mixed_float16"),
        sign(Key::MixedPrecision, On, "mixed_bfloat16"),
    ]);

/// Libraries for PyTorch import Keras, and print its name, without running it.
const RUNS: When = Either(&[Under(&["keras/"]), Not(&With(&super::pytorch::TOOL))]);
/// Keras prints the arguments of the layer that failed, and none of its loops is on the stack.
pub(super) const INFERS_BY_CALL: When = All(&[
    Under(&["keras/"]),
    Shows(&["• training=False"]),
    Not(&Under(&[
        ".fit",
        ".predict",
        ".evaluate",
        "|fit|",
        "|predict|",
        "|evaluate|",
        "_on_batch",
    ])),
]);
const OWN_NAME: &[When] = &[RUNS, Not(&Shows(&["tf.keras."]))];
