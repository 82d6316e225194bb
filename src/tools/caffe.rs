use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::Caffe, Layer::Framework, Yaml).options(&[number(Key::Batch, "batch_size")]);
