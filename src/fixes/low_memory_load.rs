use super::prelude::*;

const PAGE: Page = page! {
    name: "a leaner load", "低内存加载";
    action: "load the weights without a second copy in RAM", "加载权重时不在内存里多存一份";
    about: "Memory-mapping, or building on the meta device, lowers the peak while loading and not the final size. With several ranks, load on one and share.",
        "内存映射或在 meta 设备上构建模型，可以降低加载时的峰值，但不改变最终大小。多个 rank 时，只由一个加载再分发。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).needs_words().applies(|facts| {
    !facts.failure.in_phase(&[Phase::Forward, Phase::Loss, Phase::Backward, Phase::Optimizer])
});
