use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("peft", Layer::Library, Python)
    .paths(&["/peft/"])
    .prints(&["LoraConfig"])
    .turns_on(&[Key::Lora])
    .options(&[sign(Key::Lora, On, "LoraConfig(")]);
