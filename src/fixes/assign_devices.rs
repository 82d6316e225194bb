use super::prelude::*;

const PAGE: Page = page! {
    name: "a device for each rank", "每个 rank 各用一张卡";
    action: "keep each rank, and what it loads, on its own device",
        "让每个 rank 及其加载的内容都待在自己的卡上";
    about: "Choose the device before any other CUDA call, load checkpoints to the CPU first, and prefer one process for each device to DataParallel.",
        "在任何 CUDA 调用之前选定设备，checkpoint 先加载到 CPU，并用每卡一个进程的方式代替 DataParallel。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).needs_words();
