use super::prelude::*;

const PAGE: Page = page! {
    name: "gradient checkpointing", "梯度检查点";
    action: "recompute activations in the backward pass instead of keeping them",
        "开启梯度检查点，反向传播时重算激活值";
    about: "It costs about a third more compute. It does nothing for inference, loading, logits or optimizer state.",
        "计算量约增加三分之一。对推理、加载、logits 和优化器状态没有作用。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .needs_words()
    .changes(&[on(Key::Checkpointing)])
    .tempts(|facts, _| facts.job.settings.is_on(Key::Checkpointing))
    .adapt(|step, facts, _| {
        if is_on(facts) {
            step.changes = vec![For(Fix::GradientCheckpointing)]
        }
    })
    .objection(objection);

fn objection(facts: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    let misses = (ranking.first() == Some(Cause::Logits)).then(|| {
        tr!("the logits are not among what it recomputes", "它重算的是激活值，不包括 logits")
    });
    used_up(is_on(facts), Fix::GradientCheckpointing, facts)
        .or(outside_the_pass(facts, ranking))
        .or(misses)
        .or(not_training(facts))
}

fn is_on(Facts { job, clues, .. }: &Facts) -> bool {
    job.uses(Key::Checkpointing) || clues.has(Clue::UnderCheckpointing)
}
