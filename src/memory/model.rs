//! The table of models, and how a name finds its row.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::block::{Block, Kind};
use crate::vocab::parameters_in_name;

/// Words in a name that leave the dimensions as they are: owners, tunings, precisions and formats.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &["meta", "hf", "ms", "base", "chat", "instruct", "it", "pt", "coder",
    "math", "thinking", "uncased", "sft", "dpo", "lora", "merged", "finetuned", "unsloth", "bnb",
    "awq", "gptq", "gguf", "mlx", "4bit", "8bit", "int4", "int8", "fp8", "fp16", "bf16", "f16",
    "ud", "mxfp4", "f32",  "safetensors", "bin"];

/// A dimension that does not apply, or is not known, is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Model {
    /// These two are empty for a model that has no row.
    pub(crate) family: &'static str,
    pub(crate) size: &'static str,
    pub(crate) block: Block,
    pub(crate) parameters: u64,
    /// Of a weight in the published file.
    pub(super) file_bytes: u64,
    /// Of a weight that is published quantized.
    pub(super) file_bits: u64,
    /// On each side of an encoder-decoder.
    pub(crate) layers: u64,
    pub(crate) hidden: u64,
    pub(crate) heads: u64,
    pub(super) kv_heads: u64,
    pub(super) head_dim: u64,
    /// Of one expert.
    pub(crate) ffn: u64,
    pub(crate) vocab: u64,
    /// The output layer is the embedding.
    pub(super) is_tied: bool,
    pub(super) context: u64,
    pub(super) experts: u64,
    /// That each token passes through.
    pub(super) active_experts: u64,
    /// The elements that a compressed cache keeps for a token in a layer.
    pub(super) latent: u64,

    /// How far back its sliding layers attend.
    pub(super) window: u64,
    pub(super) patch: u64,
    /// The side of the images that it was made for.
    pub(super) image: u64,
    /// The elements that its convolutions put out for such an image.
    pub(super) outputs: u64,
    /// It has a vision tower, whose dimensions these are not.
    pub(super) sees: bool,
}

/// No row has as many.
const MAX_WORDS: usize = 8;

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("models.tsv").lines().filter(|row| !row.starts_with('#'))
}

pub(crate) fn tells_size(name: &str) -> bool {
    parameters_in_name(name).is_some() || Model::named(name).is_some()
}

pub(crate) fn is_listed(name: &str) -> bool {
    Model::named(name).is_some()
}

/// Whether a word begins as a family does. It is much quicker than a search of the rows.
pub(crate) fn starts_a_name(word: &str) -> bool {
    fn stem(name: &str) -> &str {
        name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
    }
    static STEMS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        rows()
            .flat_map(|row| row.split('\t').take(1))
            .flat_map(|families| families.split('|'))
            .map(stem)
            .collect()
    });
    STEMS.contains(stem(word.rsplit('/').next().unwrap_or(word)))
}

/// A dot parts words, except inside a number.
fn words(name: &str) -> Vec<&str> {
    let is_digit = |at: Option<usize>| {
        at.and_then(|at| name.as_bytes().get(at)).is_some_and(u8::is_ascii_digit)
    };
    let joints = name.match_indices(['-', '_', ':', ' ', '.']).filter(|&(at, joint)| {
        joint != "." || !is_digit(at.checked_sub(1)) || !is_digit(Some(at + 1))
    });
    let ends = joints.map(|(at, _)| at).chain([name.len()]);
    ends.scan(0, |start, end| Some(&name[std::mem::replace(start, end + 1)..end])).collect()
}

/// The `q4` of `Q4_K_M`, and its like.
fn is_bits(word: &str) -> bool {
    word.trim_start_matches('i').strip_prefix('q').is_some_and(|bits| bits.parse::<u8>().is_ok())
}

fn is_named_by(row: &str, words: &[&str]) -> bool {
    let mut cells = row.split('\t').map(|cell| cell.split('|'));
    let (Some(families), Some(mut sizes)) = (cells.next(), cells.next()) else { return false };
    let is_date = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok();
    sizes.any(|size| {
        let matters = |word: &&str| *word == size || !(QUALIFIERS.contains(word) || is_date(word));
        let words: Vec<&str> = words.iter().copied().filter(matters).take(MAX_WORDS).collect();
        let is_split_at = |nth: usize| {
            words[nth..].concat() == size
                && families.clone().any(|family| family == words[..nth].concat())
        };
        (1..=words.len()).any(is_split_at)
    })
}

impl Model {
    /// With no dimensions.
    pub(super) fn of_size(parameters: u64) -> Self {
        Self { parameters, ..Self::from_row("\t\tdiffusion").expect("a row") }
    }

    fn from_row(row: &'static str) -> Option<Self> {
        let mut cells = row.split('\t');
        let mut first_name = || cells.next()?.split('|').next();
        let (family, size, block) = (first_name()?, first_name()?, Block::of(first_name()?));
        let [
            millions,
            file_bytes,
            layers,
            hidden,
            heads,
            kv_heads,
            head_dim,
            ffn,
            vocab,
            tied,
            context,
        ] = std::array::from_fn(|_| {
            cells.next().and_then(|cell| cell.parse::<f64>().ok()).unwrap_or(0.0)
        });
        let extras = cells.next().unwrap_or_default().split(',');
        let has = |name| extras.clone().any(|extra| extra == name);
        let extra = |name: &str| {
            let value =
                extras.clone().find_map(|extra| extra.strip_prefix(name)?.strip_prefix('='));
            value.and_then(|value| value.parse::<f64>().ok()).unwrap_or(0.0)
        };
        let is_measured = if block.kind == Kind::Convolutional {
            extra("outputs") > 0.0
        } else {
            layers * hidden * heads * ffn > 0.0
        };
        Some(Self {
            family,
            size,
            block: match has("gated") {
                _ if !is_measured => Block::UNKNOWN,
                true => block.gated(),
                false => block,
            },
            parameters: (millions * 1e6) as u64,
            file_bytes: file_bytes as u64,
            file_bits: extra("bits") as u64,
            layers: layers as u64,
            hidden: hidden as u64,
            heads: heads as u64,
            kv_heads: kv_heads as u64,
            head_dim: head_dim as u64,
            ffn: ffn as u64,
            vocab: vocab as u64,
            is_tied: tied > 0.0,
            context: context as u64,
            experts: extra("experts") as u64,
            active_experts: extra("active") as u64,
            latent: extra("latent") as u64,

            window: extra("window") as u64,
            patch: extra("patch") as u64,
            image: extra("image") as u64,
            outputs: (extra("outputs") * 1e6) as u64,
            sees: has("vision"),
        })
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        rows().filter_map(Self::from_row)
    }

    /// As a name that finds it.
    pub(crate) fn name(&self) -> String {
        [self.family, self.size].join("-").trim_end_matches('-').to_owned()
    }

    /// Any other word in a name may stand for other dimensions, so such a name has no row.
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        // The hub's cache calls a folder `models--OWNER--NAME`.
        let mut parts = name.rsplit(['/', '\\']).filter_map(|part| part.rsplit("--").next());
        parts.find_map(|part| {
            // What follows a file's quantization is part of that.
            let mut words = words(part);
            words.truncate(words.iter().position(|word| is_bits(word)).unwrap_or(words.len()));
            let first = words.iter().find(|word| !QUALIFIERS.contains(word))?;
            let is_kin = |row: &&str| {
                row.split('\t').next().is_some_and(|families| families.contains(first))
            };
            rows().filter(is_kin).find(|row| is_named_by(row, &words)).and_then(Self::from_row)
        })
    }

    /// The names in the table that are most like one that is not.
    pub(crate) fn nearest(name: &str) -> Vec<String> {
        let last =
            name.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default();
        super::nearest(last, Self::all().map(|model| model.name()))
    }

    pub(super) fn larger_siblings(self) -> impl Iterator<Item = Self> {
        Self::all().filter(move |other| other.family == self.family && other.hidden > self.hidden)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_all_its_cells_and_its_name_finds_it() {
        for (row, model) in rows().zip(Model::all()) {
            assert_eq!(row.split('\t').count(), 16, "{row}");
            assert!(model.parameters > 0 && !row.ends_with('\t'), "{row}");
            assert_eq!(Model::named(&model.name()), Some(model), "{row}");
        }
        assert!(Model::all().count() == rows().count() && rows().count() >= 150);
    }

    #[test]
    fn a_dense_decoders_dimensions_give_its_size() {
        let is_dense =
            |model: &Model| model.block.kind == Kind::Decoder && model.experts == 0 && !model.sees;
        for model in Model::all().filter(is_dense) {
            let ratio = model.counted() / model.parameters as f64;
            assert!((0.96..1.04).contains(&ratio), "{}: {ratio}", model.name());
        }
    }

    #[test]
    fn a_name_finds_its_row() {
        let hidden = |name| Model::named(name).map(|model| model.hidden);
        assert_eq!(hidden("meta-llama/Meta-Llama-3.1-8B-Instruct"), Some(4096));
        assert_eq!(hidden("Qwen/Qwen2.5-0.5B"), Some(896));
        assert_eq!(hidden("bert-large-uncased"), Some(1024));
        assert_eq!(hidden("/models/filbert/llama-2-7b-base/checkpoint-500"), Some(4096));
        assert_eq!(hidden("qwen2.5-coder:7b-instruct-q4_K_M"), Some(3584));
        assert_eq!(hidden("hub/models--openai-community--gpt2/snapshots/607a30d"), Some(768));
    }

    #[test]
    fn a_name_that_only_resembles_a_row_has_none() {
        for name in [
            "gemma-3-7b",
            "byt5-small",
            "mbart-huge",
            "Qwen2.5-Omni-7B",
            "chatglm-6b",
            "filbert-base",
        ] {
            assert_eq!(Model::named(name), None, "{name}");
        }
        let vocab = |name| Model::named(name).map(|model| model.vocab);
        assert_eq!(
            ["xlm-roberta-large", "bert-base-cased"].map(vocab),
            [Some(250_002), Some(28_996)]
        );
    }
}
