use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Mlx, Layer::Framework, Python)
    .options(&[snippet(Fix::ReleaseReferences, "mx.eval(outputs); mx.clear_cache()")]);
