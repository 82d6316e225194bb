use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("spacy", "spaCy", Layer::Library, &[Call("nlp.pipe")])
    .checked(&[Pip("spacy", "3.8.21")])
    .paths(&["spacy/language.py", "spacy/training/", "spacy/pipeline/"])
    .prints(&["spacy train", "spacy.batch_by_"])
    .commands(&["spacy train "])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(&[
        lower(For(ReduceBatch), "nlp.batch_size")
            .written(Flags)
            .when(&[TRAINS, Under(&["|evaluate"])]),
        lower(For(ReduceBatch), "training.batcher.size")
            .default("2000")
            .written(Flags)
            .when(&[Shows(&["batch_by_padded"])]),
        lower(For(ReduceInput), "corpora.train.max_length")
            .on("500")
            .default("0")
            .written(Flags)
            .when(&[TRAINS])
            .action("split or leave out the longest documents", "拆分或过滤最长的文档"),
        number(Key::Batch, "batch_size").when(&[Not(&TRAINS)]),
        number(Key::Workers, "n_process").default("1").when(&[Not(&TRAINS)]),
    ]);

const TRAINS: When = Either(&[Under(&["spacy/training/loop.py"]), Shows(&["spacy train"])]);
