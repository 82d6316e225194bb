use super::prelude::*;
use crate::memory::{Move, Optimizer};

const PAGE: Page = page! {
    name: "a lighter optimizer", "更轻的优化器";
    action: "use an optimizer with less state: Adafactor, 8-bit Adam or SGD",
        "换用状态更少的优化器：Adafactor、8 位 Adam 或 SGD";
    about: "8-bit moments save 6 of Adam's 16 bytes a parameter; Adafactor and SGD save nearly 8. There is little to gain under LoRA.",
        "8 位动量可省下 Adam 每个参数 16 字节中的 6 字节；Adafactor 和 SGD 可省近 8 字节。使用 LoRA 时收益很小。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .needs_words()
    .changes(&[For(Fix::LighterOptimizer), UpdateInPlace, off(Key::Foreach)])
    .objection(objection)
    .adapt(adapt);

fn objection(facts: &Facts, memory: &Memory, _: &Ranking) -> Option<Text> {
    let is_on = facts.job.settings.word(Key::Optimizer).is_some_and(|name| name.contains("8bit"));
    let by_budget = memory
        .budget
        .as_ref()
        .map(|budget| budget.fixed_after(&[Move::Lighten(Optimizer::Factored)]) > budget.room);
    let is_too_little = by_budget
        .unwrap_or(memory.floor.gradients_overflow)
        .then(|| tr!("the weights and their gradients alone do not fit", "光是权重和梯度就放不下"));
    in_use(is_on).or(not_training(facts)).or(is_too_little)
}

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    if facts.clues.has(Clue::InForeach) {
        step.action = tr!(
            "update without a temporary copy of the state: the state itself fitted",
            "更新时不再生成状态的临时副本：状态本身是放得下的"
        );
        (step.changes, step.cost) = (first_possible(&REMEDY.changes[1..], facts), Cost::Slower);
    }
}
