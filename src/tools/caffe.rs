use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Caffe, Layer::Framework, &[Form("", ": ", "")])
    .checked(&[Git("BVLC/caffe", "9b89154")])
    .options(&[
        number(Key::Batch, "batch_size"),
        number(Key::Accumulation, "iter_size").default("1").goes_in("solver.prototxt"),
        number(Key::Resolution, "crop_size"),
    ]);
