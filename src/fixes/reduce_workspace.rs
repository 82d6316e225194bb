use super::prelude::*;

const PAGE: Page = page! {
    name: "less workspace", "减少工作空间";
    action: "let the libraries take less scratch memory", "让底层库少用临时显存";
    about: "Turn off CUDA graphs or the search for the fastest convolution, or cap the builder's workspace.",
        "关闭 CUDA graph 或卷积算法搜索，或限制构建器的工作空间。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .needs_words()
    .changes(&[on(Key::Eager), For(Fix::ReduceWorkspace)])
    .objection(|facts, _, _| in_use(facts.job.uses(Key::Eager)))
    .adapt(|step, facts, _| step.changes = first_possible(REMEDY.changes, facts));
