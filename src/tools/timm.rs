use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("timm", "timm", Layer::Library, &[Python])
    .checked(&[Pip("timm", "1.0.32")])
    .package("timm")
    .paths(&["timm/models/"])
    .prints(&["timm.create_model("])
    .traits(&[HasCommonTitle])
    .options(&[
        code(on(Key::Checkpointing), "model.set_grad_checkpointing()")
            .note("on the model that timm made", "对 timm 创建的模型调用"),
        sign(Key::Checkpointing, On, ".set_grad_checkpointing("),
    ]);
