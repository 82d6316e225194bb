use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Rapids, Layer::Framework, &[Python])
    .role(Role::Computes)
    .traits(&[CapsOnRequest]);
