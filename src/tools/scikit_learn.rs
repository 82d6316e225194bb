use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("scikit-learn", "scikit-learn", Layer::Library, &[Python])
    .checked(&[
        Pip("scikit-learn", "1.10.0"),
        Pip("scikit-learn", "1.2.0"),
        Pip("scikit-learn", "1.1.3"),
    ])
    .package("scikit-learn")
    .paths(&["sklearn/"])
    .called(&["sklearn"])
    .options(&[
        code(KeepSparse, "OneHotEncoder(sparse_output=True)")
            .when(&[ENCODER, Since(Version(1, 2))]),
        code(KeepSparse, "OneHotEncoder(sparse=True)").when(&[ENCODER]),
        code(KeepSparse, "MultiLabelBinarizer(sparse_output=True)")
            .when(&[Under(&["preprocessing/_label.py"]), Shows(&["MultiLabelBinarizer"])]),
        code(KeepSparse, "LabelBinarizer(sparse_output=True)")
            .when(&[Under(&["preprocessing/_label.py"])]),
        code(KeepSparse, "ColumnTransformer(transformers, sparse_threshold=1.0)")
            .when(&[Under(&["_column_transformer.py"])]),
        code(ChunkAnything, r#"OPTICS(max_eps=eps, cluster_method="dbscan").fit(X)"#)
            .when(&[DBSCAN])
            .action(
                "DBSCAN holds every point's neighbours at once; lower eps, or use OPTICS",
                "DBSCAN 会同时保存所有点的邻居；调小 eps，或改用 OPTICS",
            ),
        code(ChunkAnything, "AgglomerativeClustering(n, connectivity=kneighbors_graph(X, 10))")
            .when(&[AGGLOMERATIVE])
            .action(
                "merge only near neighbours, instead of comparing all pairs",
                "只合并近邻，不再比较所有点对",
            )
            .cost(Cost::ChangesResults),
        code(ChunkAnything, r#"SpectralClustering(n, affinity="nearest_neighbors")"#)
            .when(&[Under(&["cluster/_spectral.py"])])
            .action("build the affinities from near neighbours only", "只用近邻构建相似度矩阵")
            .cost(Cost::ChangesResults),
        code(ChunkAnything, "make_pipeline(Nystroem(n_components=1000), Ridge())")
            .when(&[Under(&["kernel_ridge.py", "gaussian_process/_gpr.py"])])
            .action("approximate the kernel matrix", "用近似方法代替完整的核矩阵")
            .cost(Cost::ChangesResults),
        code(ChunkAnything, INCREMENTAL_PCA).when(&[PCA]),
        code(ChunkAnything, r#"for distances in pairwise_distances_chunked(X, metric="cosine"):"#)
            .when(&[PAIRWISE, Under(&["cosine_"])])
            .note(
                "similarity is 1 - distance; keep only the best",
                "相似度为 1 - 距离；只保留最优的",
            ),
        code(ChunkAnything, "for distances in pairwise_distances_chunked(X):")
            .when(&[PAIRWISE, Not(&Under(&["pairwise_distances_chunked"]))])
            .note("keep only what you need of each block", "每块只保留需要的部分"),
        lower(ChunkAnything, "working_memory")
            .default("1024")
            .written(Call("sklearn.set_config"))
            .when(&[Under(&["pairwise_distances_chunked"])]),
        refuse(
            For(StreamData),
            "this method needs all the rows at once",
            "该算法需要同时用到所有行",
        )
        .when(&[Either(&[DBSCAN, AGGLOMERATIVE])]),
        code(For(StreamData), INCREMENTAL_PCA).when(&[PCA]),
        code(For(StreamData), "MiniBatchKMeans(n_clusters).partial_fit(part)")
            .when(&[Under(&["cluster/_kmeans.py"])])
            .cost(Cost::ChangesResults),
        code(For(StreamData), "HashingVectorizer().transform(part)")
            .when(&[Under(&["feature_extraction/text.py"])])
            .cost(Cost::ChangesResults),
        code(For(StreamData), "SGDClassifier().partial_fit(X_part, y_part, classes=classes)")
            .when(&[Under(&["linear_model/_logistic.py", "sklearn/svm/"])])
            .cost(Cost::ChangesResults),
        code(any(Key::ArrayDtype), "OneHotEncoder(dtype=np.{})").when(&[ENCODER]),
        lower(For(SmallerModel), "max_depth")
            .on("20")
            .written(Keywords)
            .when(&[Under(&["ensemble/_forest.py", "sklearn/tree/"])])
            .action("grow shallower trees", "限制树的深度"),
    ]);

const ENCODER: When = Under(&["preprocessing/_encoders.py"]);
const DBSCAN: When = Under(&["cluster/_dbscan.py"]);
const AGGLOMERATIVE: When = Under(&["cluster/_agglomerative.py"]);
const PAIRWISE: When = Under(&["metrics/pairwise.py"]);
const PCA: When = Under(&["decomposition/_pca.py"]);
const INCREMENTAL_PCA: &str = "IncrementalPCA(n_components, batch_size=10_000).fit(X)";
