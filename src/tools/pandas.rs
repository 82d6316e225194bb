use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("pandas", Layer::Library, Python)
    .paths(&["pandas/"])
    .prints(&["pd.read_"])
    .options(&[snippet(Fix::StreamData, "pd.read_csv(path, chunksize=100_000, usecols=[...])")]);
