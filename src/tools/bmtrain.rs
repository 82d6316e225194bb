use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("bmtrain", "BMTrain", Layer::Library, &[Python])
    .checked(&[Pip("bmtrain", "1.0.1"), Pip("bmtrain", "0.2.3.post2")])
    .package("bmtrain")
    .paths(&["bmtrain/"])
    .prints(&["bmtrain", "bmt.optim", "bmt.init_distributed"])
    .traits(&[ShardsState])
    .turns_on(&[Key::Checkpointing])
    .options(&[
        code(on(Key::Offload), "optimizer = bmt.optim.AdamOffloadOptimizer(model.parameters())")
            .note("with your present arguments", "其余参数不变"),
        code(For(DisableOffload), "optimizer = bmt.optim.AdamOptimizer(model.parameters())")
            .when(&[Not(&Shows(&["optim.AdamOptimizer("]))])
            .note("with your present arguments", "其余参数不变"),
        refuse(on(Key::Sharded), "it splits the model already", "它已经把模型分片"),
        sign(Key::Offload, On, "AdamOffloadOptimizer"),
        sign(Key::Offload, On, "optim/adam_offload.py"),
    ]);
