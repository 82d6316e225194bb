use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("catboost", "CatBoost", Layer::Library, &[Keywords])
    .checked(&[Pip("catboost", "1.2.10")])
    .package("catboost")
    .paths(&["catboost/"])
    .prints(&["CatBoostError"])
    .role(Role::Computes)
    .traits(&[HoldsArrays])
    .options(&[
        number(Key::Fraction, "gpu_ram_part").default("0.95").when(&[OutOf(Resource::Device)]),
        set(For(SmallerModel), "max_ctr_complexity", "1")
            .default("4")
            .when(&[Shows(&["cat_features"])])
            .action("combine no categorical features", "不组合类别特征"),
        lower(For(SmallerModel), "depth")
            .default("6")
            .action("grow shallower trees", "限制树的深度"),
        set(For(ReduceInput), "border_count", "32")
            .action("use fewer bins for each feature", "减少每个特征的分箱数"),
    ]);
