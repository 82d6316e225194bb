use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Numpy, Layer::Framework, &[Python])
    .checked(&[Pip("numpy", "2.6.0")])
    .traits(&[HoldsArrays])
    .options(&[
        code(For(StreamData), r#"np.load(path, mmap_mode="r")"#).when(&[Under(&[
            "np.load(",
            "numpy.load(",
            "|read_array|",
        ])]),
        code(For(StreamData), r#"np.memmap(path, dtype=dtype, mode="w+", shape=shape)"#)
            .when(&[Reports, Not(&Has(Clue::InAllPairs)), Not(&Has(Clue::InDensify))])
            .action("fill an array on disk, a piece at a time", "把数组放在磁盘上，逐块填入"),
        code(ChunkAnything, "np.meshgrid(x, y, sparse=True)")
            .when(&[Under(&["meshgrid"]), Reports])
            .action("let the grid broadcast instead of filling it", "用广播代替完整的网格")
            .cost(Cost::Free),
        code(ChunkAnything, "np.linalg.svd(A, full_matrices=False)")
            .when(&[Under(&["linalg.py|svd|"]), Not(&Shows(&["full_matrices=False"]))])
            .action("compute the thin decomposition", "只计算精简分解")
            .cost(Cost::Free),
        code(ChunkAnything, "np.concatenate([f(part) for part in np.array_split(X, 100)])")
            .when(&[Reports])
            .note("f is the failing step and its reduction", "f 是出错的那一步及其后的归约"),
        code(any(Key::ArrayDtype), "dtype=np.{}").when(&[Reports]),
    ]);
