use super::prelude::*;

const PAGE: Page = page! {
    name: "streaming", "流式读取";
    action: "read the data in pieces, or memory-map it", "分块读取数据，或使用内存映射";
    about: "Iterate over a file, read only the columns that you need, and convert types while reading.",
        "逐块遍历文件，只读需要的列，并在读取时就转换类型。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower).needs_words();
