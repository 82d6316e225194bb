use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::Triton, Layer::Framework, Python).options(&[snippet(
        Fix::SmallerTiles,
        r#"triton.Config({"BLOCK_M": 64, "BLOCK_N": 64}, num_stages=1)"#,
    )]);
