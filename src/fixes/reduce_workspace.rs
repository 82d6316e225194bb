//! Less scratch memory for libraries and graphs.

use super::prelude::*;

pub(super) const REMEDY: Remedy = Remedy::new(Page {
    name: Phrase::new("less workspace", "减少工作空间"),
    action: Phrase::new(
        "let the libraries take less scratch memory",
        "让底层库少用临时显存",
    ),
    about: Phrase::new(
        "Turn off CUDA graphs or the search for the fastest convolution, or cap the builder's workspace.",
        "关闭 CUDA graph 或卷积算法搜索，或限制构建器的工作空间。",
    ),
    cost: Cost::Slower,
})
.changes(&[Set(Key::Eager, On), Change::usual(Fix::ReduceWorkspace)])
.objection(|facts, _, _| in_use(facts.job.uses(Key::Eager)))
.adapt(|step, facts, _| step.changes = first_possible(REMEDY.changes, facts));
