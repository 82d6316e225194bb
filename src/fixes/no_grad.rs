//! Inference without a graph.

use super::prelude::*;

pub(super) const REMEDY: Remedy = Remedy::new(Page {
    name: Phrase::new("no_grad", "no_grad"),
    action: Phrase::new("run inference without recording gradients", "推理时不记录梯度"),
    about: Phrase::new(
        "Wrap the whole evaluation loop. generate(), Trainer, Lightning and Diffusers pipelines do this already.",
        "把整个评估循环包起来。generate()、Trainer、Lightning 和 Diffusers 的 pipeline 已经这样做了。",
    ),
    cost: Cost::Free,
})
.objection(|_, _, ranking| ranking.refutation(Cause::EvalGrad));
