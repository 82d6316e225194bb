use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("trl", Layer::Library, Keywords)
    .paths(&["/trl/"])
    .prints(&["SFTTrainer", "SFTConfig", "DPOTrainer", "GRPOTrainer"])
    .built_on(&[&super::trainer::TOOL])
    .traits(&[RunsEngine])
    .options(&[number(Key::SeqLen, "max_length")]);
