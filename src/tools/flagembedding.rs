use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("flagembedding", "FlagEmbedding", Layer::Library, &[Call("model.encode")])
        .checked(&[Pip("FlagEmbedding", "1.4.2")])
        .package("FlagEmbedding")
        .paths(&["FlagEmbedding/"])
        .prints(&[
            "FlagEmbedding.finetune",
            "from FlagEmbedding import",
            "BGEM3FlagModel(",
            "FlagReranker(",
        ])
        .traits(&[ReadsText, TurnsOffGradients])
        .options(&[
            number(Key::SeqLen, "passage_max_len").written(Flags).when(&[TRAINS]),
            lower(For(ReduceBatch), "train_group_size")
                .default("8")
                .written(Flags)
                .when(&[TRAINS])
                .action("give each query fewer negatives", "减少每个查询的负样本数")
                .cost(Cost::ChangesResults),
            number(Key::Batch, "batch_size")
                .written(Call("reranker.compute_score"))
                .when(&[RERANKS, Not(&TRAINS)]),
            number(Key::SeqLen, "max_length")
                .written(Call("reranker.compute_score"))
                .when(&[RERANKS, Not(&TRAINS)]),
            number(Key::Batch, "batch_size").default("256").when(&[Not(&RERANKS), Not(&TRAINS)]),
            number(Key::SeqLen, "max_length").default("512").when(&[Not(&RERANKS), Not(&TRAINS)]),
        ]);

const TRAINS: When = Either(&[
    Under(&["/finetune/", "transformers/trainer.py"]),
    Shows(&["FlagEmbedding.finetune", "train_group_size"]),
]);
const RERANKS: When = Either(&[Under(&["|compute_score"]), Shows(&["FlagReranker("])]);
