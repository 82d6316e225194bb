use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Arrow, Layer::Framework, &[Python])
    .checked(&[Pip("pyarrow", "27.0.0")])
    .traits(&[HoldsArrays])
    .options(&[
        code(For(StreamData), "for batch in pyarrow.csv.open_csv(path):")
            .when(&[Under(&["pyarrow/_csv"])]),
        code(For(StreamData), "for batch in pq.ParquetFile(path).iter_batches(columns=[...]):"),
        refuse(any(Key::ArrayDtype), "a column has the type of its file", "列的类型由文件决定"),
    ]);
