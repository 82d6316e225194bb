//! BMTrain.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("bmtrain", Layer::Library, Python)
    .paths(&["bmtrain/"])
    .prints(&["bmt.optim"])
    .traits(&[ShardsState])
    .turns_on(&[Key::Checkpointing])
    .options(&[
        code(Key::Offload, On, "bmt.optim.AdamOffloadOptimizer"),
        code(Key::Offload, Off, "bmt.optim.AdamOptimizer"),
        sign(Key::Offload, On, "AdamOffloadOptimizer"),
    ]);
