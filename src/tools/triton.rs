use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Triton, Layer::Framework, &[Python])
    .checked(&[Pip("triton", "3.9.0")])
    .options(&[
        code(For(SmallerTiles), "triton.Config(block_sizes, num_stages=1)")
            .when(&[Not(&Shows(&["num_stages=1", "num_stages: 1"]))])
            .note("if that is not enough, halve the block sizes", "如果还不够，就把分块尺寸减半"),
        code(For(SmallerTiles), r#"triton.Config({"BLOCK_M": 32, "BLOCK_N": 32}, num_stages=1)"#)
            .note("under the kernel's own names for them", "名称以该 kernel 的参数为准"),
    ]);
