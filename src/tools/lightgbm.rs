use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("lightgbm", "LightGBM", Layer::Library, &[Keywords])
    .checked(&[Pip("lightgbm", "4.7.0")])
    .package("lightgbm")
    .paths(&["lightgbm/"])
    .prints(&["[LightGBM] [", "LightGBMError"])
    .role(Role::Computes)
    .traits(&[HoldsArrays])
    .options(&[
        lower(ChunkAnything, "histogram_pool_size")
            .on("1024")
            .default("-1")
            .action("cap its cache of histograms (in MB)", "限制直方图缓存的大小（单位 MB）"),
        lower(For(ReduceInput), "max_bin")
            .default("255")
            .action("use fewer bins for each feature", "减少每个特征的分箱数"),
        lower(For(SmallerModel), "num_leaves")
            .default("31")
            .action("grow trees with fewer leaves", "减少每棵树的叶子数"),
        set(For(StreamData), "two_round", "true")
            .default("false")
            .note("only where it reads a text file itself", "仅在它直接读取文本文件时有效"),
    ]);
