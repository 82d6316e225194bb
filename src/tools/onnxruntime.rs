use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::OnnxRuntime, Layer::Framework, Json)
    .role(Role::Infers)
    .traits(&[RunsModels, RunsFixedGraph])
    .options(&[
        code(Key::Fraction, "gpu_mem_limit"),
        snippet(Fix::ReduceWorkspace, r#""cudnn_conv_use_max_workspace": "0""#),
    ]);
