use super::prelude::*;

const PAGE: Page = page! {
    name: "fewer trained parameters", "减少可训练参数";
    action: "train adapters (LoRA) or freeze layers", "改用 LoRA 或冻结部分层";
    about: "Only trained parameters have gradients and optimizer state. The weights and most activations stay.",
        "只有可训练参数才有梯度和优化器状态。权重和大部分激活值不变。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .needs_words()
    .changes(&[on(Key::Lora), For(Fix::TrainFewerParams)])
    .objection(|facts, _, _| {
        used_up(facts.job.uses(Key::Lora), Fix::TrainFewerParams, facts).or(not_training(facts))
    })
    .adapt(|step, facts, _| step.changes = first_possible(REMEDY.changes, facts));
