//! Adapters or frozen layers.

use super::prelude::*;

pub(super) const REMEDY: Remedy = Remedy::new(Page {
    name: Phrase::new("fewer trained parameters", "减少可训练参数"),
    action: Phrase::new("train adapters (LoRA) or freeze layers", "改用 LoRA 或冻结部分层"),
    about: Phrase::new(
        "Only trained parameters have gradients and optimizer state. The weights and most activations stay.",
        "只有可训练参数才有梯度和优化器状态。权重和大部分激活值不变。",
    ),
    cost: Cost::ChangesResults,
})
.changes(&[Set(Key::Lora, On), Change::usual(Fix::TrainFewerParams)])
.objection(|facts, _, _| in_use(facts.job.uses(Key::Lora)).or(not_training(facts)))
.adapt(|step, facts, _| step.changes = first_possible(REMEDY.changes, facts));
