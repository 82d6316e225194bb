//! Reading data in pieces.

use super::prelude::*;

pub(super) const REMEDY: Remedy = Remedy::new(Page {
    name: Phrase::new("streaming", "流式读取"),
    action: Phrase::new(
        "read the data in pieces, or memory-map it",
        "分块读取数据，或使用内存映射",
    ),
    about: Phrase::new(
        "Iterate over a file, read only the columns that you need, and convert types while reading.",
        "逐块遍历文件，只读需要的列，并在读取时就转换类型。",
    ),
    cost: Cost::Slower,
});
