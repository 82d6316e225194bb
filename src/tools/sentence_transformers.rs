use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("sentence-transformers", Layer::Library, Form("model.", " = ", ""))
        .paths(&["sentence_transformers/"])
        .prints(&["SentenceTransformer("])
        .options(&[number(Key::SeqLen, "max_seq_length")]);
