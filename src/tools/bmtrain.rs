use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("bmtrain", Layer::Library, Python)
    .paths(&["bmtrain/"])
    .prints(&["bmt.optim"])
    .traits(&[ShardsState])
    .turns_on(&[Key::Checkpointing])
    .options(&[
        turn_on(Key::Offload, "bmt.optim.AdamOffloadOptimizer"),
        turn_off(Key::Offload, "bmt.optim.AdamOptimizer"),
        sign(Key::Offload, On, "AdamOffloadOptimizer"),
    ]);
