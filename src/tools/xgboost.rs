use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Xgboost, Layer::Framework, Python)
    .role(Role::Computes)
    .traits(&[HoldsArrays])
    .options(&[snippet(Fix::StreamData, "xgboost.QuantileDMatrix(iterator)")]);
