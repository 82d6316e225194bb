use super::prelude::*;

const PAGE: Page = page! {
    name: "checking shapes", "检查形状";
    action: "check the shapes at the failing statement for a wrong size or an unintended broadcast",
        "检查出错语句的形状，看是否有错误的尺寸或意外的广播";
    about: "Common faults are a column against a row, an index used as a size, and a negative or uninitialised dimension.",
        "常见的错误有：列向量与行向量相运算、把索引当成尺寸、维度为负或未初始化。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).needs_words().adapt(adapt);

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    if facts.clues.has(Clue::LossBroadcasts) {
        step.action = tr!(
            "give the loss an input and a target of the same shape",
            "让 loss 的 input 与 target 形状一致"
        );
    } else if facts.size_is_from_timeout() {
        step.action = tr!(
            "mend the timeout: find the rank that was late or skipped the collective",
            "先解决超时：找出迟到或跳过了这次集合通信的 rank"
        );
    }
}
