//! What the rest of a name, or the heading above it, says about a setting.

use crate::vocab::Key::{self, *};
use crate::vocab::{element_size, switch};

pub(super) const RANKS: &[&str] = &["lora_rank", "lora_r"];

/// Words before a type that show it to be one tensor's, and a whole model's.
pub(super) const TENSORS: &[&str] =
    &["shape", "tensor(", "array(", "zeros(", "ones(", "empty(", "size="];
pub(super) const LOADERS: &[&str] = &["pretrained(", "LLM(", "pipeline(", "model"];

const OPTIMIZERS: &[&str] = &[
    "ada", "sgd", "lion", "lamb", "lars", "rmsprop", "momentum", "muon", "prodigy", "lbfgs",
    "lomo", "shampoo", "sophia",
];

/// Whether a word is a value of the setting, rather than a variable, a section or nothing.
pub(super) fn can_be(key: Key, word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    match key {
        _ if word.is_empty() || lower == "none" || lower == "null" => false,
        Dtype => {
            lower == "auto"
                || element_size(word).is_some_and(|size| size <= 4)
                    && !lower.contains("int32")
                    && lower != "bool"
                || lower.contains("float8")
                || lower.contains("int4")
        }
        Optimizer => OPTIMIZERS.iter().any(|name| lower.contains(name)),
        // A model's name has a size, a version or an owner in it, which a variable's seldom has.
        Model => {
            word.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '-')
                && word.contains(char::is_alphabetic)
                && switch(word).is_none()
        }
        _ => true,
    }
}

/// The headings under which a plain batch size is the evaluation's, or the training's.
pub(super) const EVALUATION_SECTIONS: &[&str] = &[
    "val:",
    "val\":",
    "val':",
    "val=",
    "valid:",
    "validation:",
    "validation\":",
    "eval:",
    "eval\":",
    "evaluation:",
    "test:",
    "test\":",
    "test':",
    "val_dataloader",
    "test_dataloader",
    "val_loader",
    "valid_loader",
    "test_loader",
    "EvalReader",
    "TestReader",
    "Running Evaluation",
    "Running Prediction",
];
pub(super) const TRAINING_SECTIONS: &[&str] = &[
    "train:",
    "train\":",
    "train':",
    "train=",
    "training:",
    "train_dataloader",
    "train_loader",
    "Running training",
];

/// The key that a longer name stands for, and whether the name is more specific than its stem.
/// `qualifiers` is the stem and then the whole name with `|` in its place, squeezed.
pub(super) fn qualify(key: Key, qualifiers: &str) -> Option<(Key, bool)> {
    let has = |words: &[&str]| words.iter().any(|word| qualifiers.contains(word));
    let is_eval =
        has(&["eval", "val|", ":val.", ".val.", "valdata", "valid", "test", "predict", "dev|"]);
    Some(match key {
        Batch if has(&["auto", "find", "logprob", "encode", "vae", "write", "preprocess"]) => {
            return None;
        }
        Batch if is_eval => (EvalBatch, false),
        Batch if has(&["perdevice", "pergpu", "percard", "micro"]) => (Batch, true),
        Batch if has(&["global", "total", "effective", "mini", "data.train", "rollout"]) => {
            (GlobalBatch, false)
        }
        Accumulation if is_eval => (EvalAccumulation, false),
        SeqLen if has(&["generation", "target", "min", "tocapture"]) || is_eval => return None,
        Model
            if has(&[
                "|len",
                "|size",
                "|type",
                "|parallel",
                "|revision",
                "ref",
                "reward",
                "save",
                "served",
                "best",
                "output",
                "teacher",
            ]) =>
        {
            return None;
        }
        Context if has(&["perseq", "ctxseq"]) => (Context, true),
        Hidden | Ffn | Heads | Layers | Vocab | ModelType | HeadDim | KvHeads | Patch
        | Positions
            if has(&["vision", "visual", "audio"]) =>
        {
            return None;
        }
        Workers if qualifiers.ends_with("esses") => return None,
        _ => (key, false),
    })
}
