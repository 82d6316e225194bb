use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Numpy, Layer::Framework, Python)
    .traits(&[HoldsArrays])
    .options(&[snippet(Fix::StreamData, r#"np.load(path, mmap_mode="r")"#)]);
