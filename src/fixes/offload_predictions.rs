use super::prelude::*;

const PAGE: Page = page! {
    name: "smaller predictions", "精简预测结果";
    action: "keep only what the metric needs from each batch's logits",
        "每个 batch 的 logits 只保留指标所需的部分";
    about: "Reduce logits to their argmax before they are gathered. eval_accumulation_steps=1 moves the pile to RAM instead, which helps a device and not a host.",
        "在汇总之前先对 logits 取 argmax。eval_accumulation_steps=1 则是把结果移到内存，只对显存不足有效。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).needs_words();
