use super::When;
use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("sentence-transformers", "sentence-transformers", Layer::Library, &[Python])
        .checked(&[Pip("sentence-transformers", "6.3.0"), Pip("sentence-transformers", "3.4.1")])
        .package("sentence-transformers")
        .paths(&["sentence_transformers/"])
        .prints(&[
            "SentenceTransformer(",
            "SentenceTransformerTrainer",
            "pretrained SentenceTransformer",
            "MultipleNegativesRankingLoss",
        ])
        .called(&["SBERT"])
        .options(&[
            number(Key::SeqLen, "max_length").written(Call("CrossEncoder")).when(&[RERANKS]),
            number(Key::SeqLen, "max_seq_length")
                .written(Form("model.", " = ", ""))
                .when(&[Not(&RERANKS)]),
            lower(For(ReduceBatch), "mini_batch_size")
                .default("32")
                .written(Keywords)
                .goes_in("CachedMultipleNegativesRankingLoss")
                .when(&[CACHED_LOSS, Not(&ENCODES)])
                .action(
                    "embed fewer texts at a time inside the loss",
                    "减少损失函数内一次编码的文本数",
                ),
            number(Key::Batch, "batch_size")
                .default("32")
                .written(Call("model.predict"))
                .when(&[RERANKS, Under(&["|predict|"])]),
            number(Key::Batch, "batch_size")
                .default("32")
                .written(Call("model.encode"))
                .when(&[ENCODES]),
            number(Key::Batch, "batch_size").written(Call("DataLoader")).when(&[FITS]),
            set(on(Key::Fp16), "use_amp", "true").written(Call("model.fit")).when(&[FITS]),
            set(on(Key::Bf16), "use_amp", "true").written(Call("model.fit")).when(&[FITS]),
            // A smaller batch would give this loss fewer negatives.
            code(
                For(GradientCheckpointing),
                "loss = CachedMultipleNegativesRankingLoss(model, mini_batch_size=4)",
            )
            .when(&[Shows(&["MultipleNegativesRanking"]), Not(&CACHED_LOSS), Not(&ENCODES)])
            .action(
                "embed each batch in parts, and keep all its negatives",
                "分批编码，保留全部负样本",
            ),
            code(
                any(Key::Dtype),
                r#"SentenceTransformer(..., model_kwargs={"torch_dtype": "{}"})"#,
            )
            .when(&[Not(&RERANKS), Since(Version(3, 0))]),
            code(
                For(EfficientAttention),
                r#"SentenceTransformer(..., model_kwargs={"attn_implementation": "sdpa"})"#,
            )
            .when(&[
                Has(Clue::InScores),
                Not(&RERANKS),
                Not(&super::transformers::NO_SDPA),
                Since(Version(3, 0)),
            ]),
            code(ChunkAnything, "util.semantic_search(queries, corpus, top_k=10)")
                .when(&[Under(&["|cos_sim|", "|dot_score|"]), Not(&Under(&["|semantic_search|"]))])
                .action(
                    "keep each query's best matches, not every score",
                    "只保留每个查询的最佳匹配",
                ),
            lower(ChunkAnything, "corpus_chunk_size")
                .default("500000")
                .written(Call("util.semantic_search"))
                .when(&[Under(&["|semantic_search|"])]),
        ]);

const ENCODES: When = Either(&[Under(&["|encode|"]), Shows(&["model.encode("])]);
const RERANKS: When = Either(&[Under(&["cross_encoder/"]), Shows(&["CrossEncoder("])]);
/// The older way to train, which takes a loader and no training arguments.
const FITS: When = Under(&["fit_mixin.py", "SentenceTransformer.py|fit|", "CrossEncoder.py|fit|"]);
const CACHED_LOSS: When = Either(&[
    Under(&["CachedMultipleNegativesRanking"]),
    Shows(&["CachedMultipleNegativesRankingLoss"]),
]);
