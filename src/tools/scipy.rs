use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("scipy", "SciPy", Layer::Library, &[Python])
    .checked(&[Pip("scipy", "1.18.1")])
    .package("scipy")
    .paths(&["scipy/", ".toarray(", ".todense("])
    .options(&[
        code(KeepSparse, "X = X.tocsr()")
            .when(&[Under(&["scipy/sparse/", ".toarray(", ".todense("])])
            .note("in place of toarray() or todense()", "代替 toarray() 或 todense()"),
        code(ChunkAnything, "linkage(X[np.random.choice(len(X), 10_000, replace=False)], method)")
            .when(&[Under(&["cluster/hierarchy"])])
            .action(
                "cluster a sample, since linkage holds the distance of every pair",
                "只对抽样做聚类，因为 linkage 要保存所有点对的距离",
            )
            .cost(Cost::ChangesResults),
        code(
            ChunkAnything,
            "for i in range(0, len(X), 1000):\n    block = cdist(X[i:i + 1000], Y)",
        )
        .when(&[Under(&["scipy/spatial/"]), Has(Clue::InAllPairs)])
        .note("for the nearest only, use KDTree(Y).query(X)", "只找最近邻可用 KDTree(Y).query(X)"),
        code(ChunkAnything, "scipy.linalg.svd(A, full_matrices=False)")
            .when(&[Under(&["_decomp_svd.py"]), Not(&Shows(&["full_matrices=False"]))])
            .action("compute the thin decomposition", "只计算精简分解")
            .cost(Cost::Free),
        code(ChunkAnything, "x, info = scipy.sparse.linalg.gmres(A, b)")
            .when(&[Under(&["dsolve/linsolve.py"])])
            .action("solve iteratively, without a factorization", "改用迭代法求解，不做矩阵分解")
            .cost(Cost::ChangesResults),
        code(ChunkAnything, "for i in range(0, A.shape[0], 1000):\n    block = A[i:i + 1000] @ B")
            .when(&[Under(&["_matmul_sparse"])]),
    ]);
