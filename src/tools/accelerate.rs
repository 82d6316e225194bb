use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("accelerate", Layer::Library, Flags)
    .paths(&["accelerate/"])
    .prints(&["accelerate launch"])
    .package("Accelerate", "accelerate")
    .commands(&["accelerate launch "])
    .options(&[
        turn_on(Key::Bf16, "--mixed_precision bf16"),
        turn_on(Key::Fp16, "--mixed_precision fp16"),
    ]);
