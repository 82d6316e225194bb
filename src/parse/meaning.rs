//! What the words in a name say of the work: a function's, a script's or a node's.
//!
//! A repository that nobody has seen still calls things `decode_latents` and `load_checkpoint`.

use heck::ToSnakeCase;

use crate::vocab::Clue;

/// Whole words, parted by `|`.
type Words = &'static str;

/// A name has a meaning when it has a word from each part, in any order, and none of `unless`.
struct Meaning {
    clue: Clue,
    parts: &'static [Words],
    unless: Words,
}

const MODEL: Words = "model|models|weights|checkpoint|ckpt|pretrained|pipeline|pipe|lora|unet|dit|transformer|llm|gguf";
const DATA: Words =
    "data|dataset|datasets|images|imgs|features|corpus|csv|cameras|frames|labels|vectors";
const TRAINING: Words = "train|training|trainer|finetune|pretrain|sft";
const EVALUATION: Words = "eval|evaluate|evaluation|val|valid|validate|validation";
const CHECKS: Words = "train|args|config|input|inputs|params|device|cross";

const fn means(clue: Clue, parts: &'static [Words]) -> Meaning {
    Meaning { clue, parts, unless: "" }
}

#[rustfmt::skip]
const MEANINGS: &[Meaning] = &[
    means(Clue::NamesLoading, &["load|loader|build|create|init|initialize|setup|move|cast|dispatch|instantiate|quantize|convert", MODEL]),
    means(Clue::NamesLoading, &["load", "state", "dict"]),
    means(Clue::NamesSaving, &["save|export|consolidate|gather|push", "model|weights|checkpoint|ckpt|pretrained|gguf|hub|merged"]),
    means(Clue::InMerge, &["merge|fuse|patch", "lora|loras|adapter|adapters|weight|weights|unload"]),
    means(Clue::InDequantize, &["dequantize|dequant"]),
    means(Clue::InTileable, &["decode|encode", "vae|latent|latents"]),
    means(Clue::InTileable, &["upscale|upscaler"]),
    means(Clue::InCacheGrowth, &["kv|past", "cache|values", "update|append|extend|grow|concat"]),
    means(Clue::InAllPairs, &["distance|distances|dist|similarity|sim|affinity|kernel|gram|adjacency|correlation|combinations", "matrix|pairwise|pairs"]),
    means(Clue::InDensify, &["dense", "to|as|make"]),
    means(Clue::InDataSet, &["load|read|cache|prepare|preprocess|stack", DATA]),
    Meaning { unless: CHECKS, ..means(Clue::NamesEvaluation, &[EVALUATION]) },
    means(Clue::NamesEvaluation, &["test|inference", "epoch|loop|step"]),
    means(Clue::UnderTraining, &[TRAINING]),
    Meaning { unless: TRAINING, ..means(Clue::UnderInference, &["test|eval|evaluate|infer|inference|predict|demo|generate|sampler|render|transcribe|synthesize|chat|txt2img|img2img|detect|extract|gradio"]) },
];

pub(super) fn of(name: &str) -> impl Iterator<Item = Clue> + use<> {
    let name = name.to_snake_case();
    let holds = move |meaning: &&Meaning| {
        let has = |words: Words| {
            name.split('_').any(|own| words.split_terminator('|').any(|word| word == own))
        };
        meaning.parts.iter().copied().all(has) && !has(meaning.unless)
    };
    MEANINGS.iter().filter(holds).map(|meaning| meaning.clue)
}

/// A script's name tells what the whole job is for, and not where it failed.
pub(crate) fn of_script(path: &str) -> impl Iterator<Item = Clue> + use<> {
    let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
    of(file)
        .filter(|clue| matches!(clue, Clue::UnderTraining | Clue::UnderInference | Clue::InMerge))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_words_in_any_style() {
        for name in ["decode_latents", "WanVAEDecode", "_latent_decode_fn"] {
            assert_eq!(Vec::from_iter(of(name)), [Clue::InTileable], "{name}");
        }
        assert_eq!(Vec::from_iter(of("CheckpointLoaderSimple")), [Clue::NamesLoading]);
    }

    #[test]
    fn a_part_of_a_word_means_nothing() {
        for name in ["download_model", "interval", "constraint", "validate_args", "decode"] {
            assert_eq!(of(name).next(), None, "{name}");
        }
    }
}
