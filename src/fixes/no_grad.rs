use super::prelude::*;

const PAGE: Page = page! {
    name: "no_grad", "no_grad";
    action: "run inference without recording gradients", "推理时不记录梯度";
    about: "Wrap the whole evaluation loop. generate(), Trainer, Lightning and Diffusers pipelines do this already.",
        "把整个评估循环包起来。generate()、Trainer、Lightning 和 Diffusers 的 pipeline 已经这样做了。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .needs_words()
    .applies(|facts| facts.job.has(Trait::RecordsGraph))
    .objection(|_, _, ranking| ranking.refutation(Cause::EvalGrad));
