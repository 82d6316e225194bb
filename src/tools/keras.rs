use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("keras", Layer::Library, Python)
    .paths(&["keras/"])
    .prints(&["keras."])
    .options(&[sign(Key::MixedPrecision, On, "mixed_float16")]);
