use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Xgboost, Layer::Framework, &[Keywords])
    .checked(&[Pip("xgboost-cpu", "3.4.1"), Git("dmlc/xgboost", "379b29f")])
    .package("xgboost")
    .paths(&["xgboost/"])
    .role(Role::Computes)
    .traits(&[HoldsArrays])
    .options(&[
        code(For(StreamData), "xgboost.QuantileDMatrix(X, label=y)")
            .written(Python)
            .when(&[Not(&Shows(&["QuantileDMatrix"])), Not(&Under(&["xgboost/sklearn.py"]))])
            .action(
                "bin the data while loading it, in place of DMatrix",
                "加载时就分箱，代替 DMatrix",
            )
            .note(r#"with tree_method="hist""#, r#"需配合 tree_method="hist""#)
            .cost(Cost::Free),
        code(For(StreamData), "xgboost.QuantileDMatrix(batches)")
            .written(Python)
            .note("batches is your subclass of DataIter", "batches 是你的 DataIter 子类的实例"),
        code(ChunkAnything, "[model.predict(part) for part in np.array_split(X, 100)]")
            .written(Python)
            .when(&[Under(&["xgboost/sklearn.py|predict"])]),
        lower(For(ReduceInput), "max_bin")
            .default("256")
            .action("use fewer bins for each feature", "减少每个特征的分箱数"),
        lower(For(SmallerModel), "max_depth")
            .default("6")
            .action("grow shallower trees", "限制树的深度"),
        code(For(ReleaseReferences), DROP).written(Python),
        code(DropModel, DROP).written(Python),
    ]);

const DROP: &str = "del booster, dtrain; gc.collect()";
