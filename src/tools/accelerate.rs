//! Accelerate.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("accelerate", Layer::Library, Flags)
    .paths(&["accelerate/"])
    .prints(&["accelerate launch"])
    .package("Accelerate", "accelerate")
    .commands(&["accelerate launch "])
    .options(&[
        code(Key::Bf16, On, "--mixed_precision bf16"),
        code(Key::Fp16, On, "--mixed_precision fp16"),
    ]);
