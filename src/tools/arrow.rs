use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::Arrow, Layer::Framework, Python).traits(&[HoldsArrays]).options(&[
        snippet(Fix::StreamData, "pq.ParquetFile(path).iter_batches()"),
        lacks(Change::Set(Key::ArrayDtype, Any)),
    ]);
