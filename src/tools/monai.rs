use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("monai", "MONAI", Layer::Library, &[Keywords])
    .checked(&[Pip("monai", "1.6.2")])
    .package("monai")
    .paths(&["monai/inferers/", "monai/data/", "monai/networks/", "monai/transforms/"])
    .prints(&["MONAI version:", "sw_batch_size"])
    .options(&[
        lower(For(ReduceBatch), "sw_batch_size")
            .on("1")
            .written(WINDOWS)
            .action("predict fewer windows at a time", "每次预测更少的窗口")
            .when(&[SLIDES]),
        set(For(CpuOffload), "device", "cpu")
            .needs(&[("sw_device", "cuda")])
            .written(WINDOWS)
            .action("assemble the prediction in RAM", "在内存里拼接预测结果")
            .when(&[SLIDES]),
        set(For(StreamData), "cache_rate", "0.0")
            .default("1.0")
            .written(Call("CacheDataset"))
            .action("read each image when it is needed", "不缓存图像，按需读取")
            .when(&[Shows(&["CacheDataset"])]),
    ]);

const WINDOWS: Syntax = Call("sliding_window_inference");
const SLIDES: When = Under(&["sliding_window_inference"]);
