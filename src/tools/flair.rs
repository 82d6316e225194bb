use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("flair", "Flair", Layer::Library, &[Keywords])
    .checked(&[Pip("flair", "0.15.1")])
    .paths(&["flair/trainers/", "flair/models/", "flair/embeddings/", "flair/nn/"])
    .prints(&["from flair.", "embeddings_storage_mode"])
    .traits(&[HasCommonTitle, ReadsText, TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::EvalBatch, "eval_batch_size").when(&[TRAINS]),
        lower(For(ReduceBatch), "mini_batch_chunk_size")
            .on("2")
            .when(&[TRAINS])
            .action("run each batch in smaller parts", "把每批数据分成更小的块"),
        number(Key::Batch, "mini_batch_size").default("32").when(&[Not(&TRAINS)]),
        set(For(ReleaseReferences), "embeddings_storage_mode", "none")
            .when(&[TRAINS])
            .action("keep no embeddings between epochs", "不在各轮之间保留词向量")
            .cost(Cost::Slower),
    ]);

const TRAINS: When = Either(&[Under(&["flair/trainers/"]), Shows(&["ModelTrainer("])]);
