//! What a model's name implies about its size.

use crate::vocab::parameters_in_name;

/// Words in a name that leave the dimensions as they are: owners, tunings, precisions and formats.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &["meta", "hf", "ms", "base", "chat", "instruct", "it", "pt", "coder",
    "math", "thinking", "uncased", "sft", "dpo", "lora", "merged", "finetuned", "unsloth", "bnb",
    "awq", "gptq", "gguf", "mlx", "4bit", "8bit", "int4", "int8", "fp8", "fp16", "bf16", "f16",
    "k", "m", "s", "0", "latest", "safetensors", "bin"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Model {
    pub(crate) family: &'static str,
    pub(crate) size: &'static str,
    pub(crate) hidden: u64,
    pub(crate) ffn: u64,
    pub(crate) heads: u64,
    pub(crate) vocab: u64,
    pub(crate) parameters: u64,
}

/// No row has as many.
const MAX_WORDS: usize = 8;

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("models.tsv").lines().filter(|row| !row.starts_with('#'))
}

pub(crate) fn tells_size(name: &str) -> bool {
    parameters_in_name(name).is_some() || Model::named(name).is_some()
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

fn is_named_by(row: &str, words: &[&str]) -> bool {
    let mut cells = row.split('\t').map(|cell| cell.split('|'));
    let (Some(families), Some(mut sizes)) = (cells.next(), cells.next()) else { return false };
    let is_date = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok();
    let is_bits =
        |word: &str| word.strip_prefix('q').is_some_and(|bits| bits.parse::<u8>().is_ok());
    sizes.any(|size| {
        let matters = |word: &&str| {
            *word == size || !(QUALIFIERS.contains(word) || is_date(word) || is_bits(word))
        };
        let words: Vec<&str> = words.iter().copied().filter(matters).take(MAX_WORDS).collect();
        let is_split_at = |nth: usize| {
            words[nth..].concat() == size
                && families.clone().any(|family| family == words[..nth].concat())
        };
        (1..=words.len()).any(is_split_at)
    })
}

impl Model {
    fn from_row(row: &'static str) -> Option<Self> {
        let mut cells = row.split('\t');
        let mut first_name = || cells.next()?.split('|').next();
        let (family, size) = (first_name()?, first_name()?);
        let mut number = || cells.next()?.parse::<u64>().ok();
        let (hidden, ffn, heads, vocab) = (number()?, number()?, number()?, number()?);
        Some(Self { family, size, hidden, ffn, heads, vocab, parameters: number()? * 1_000_000 })
    }

    /// Any other word in a name may stand for other dimensions, so such a name has no row.
    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        // The hub's cache calls a folder `models--OWNER--NAME`.
        let mut parts = name.rsplit(['/', '\\']).filter_map(|part| part.rsplit("--").next());
        parts.find_map(|part| {
            let words = words(part);
            rows().find(|row| is_named_by(row, &words)).and_then(Self::from_row)
        })
    }

    pub(super) fn larger_siblings(self) -> impl Iterator<Item = Self> {
        rows()
            .filter_map(Self::from_row)
            .filter(move |other| other.family == self.family && other.hidden > self.hidden)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_the_table_is_whole() {
        assert!(rows().all(|row| Model::from_row(row).is_some()));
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
        let names = "gemma-3-7b gemma-2b mt5-base byt5-small flan-t5-small t5-v1_1-base bert-base-multilingual-cased \
    ModernBERT-large hubert-large mbart-large-50 distilbert-base-uncased Qwen3.5-4B Qwen2.5-Omni-7B \
    chatglm-6b whisper-large-v3-turbo";
        for name in names.split_whitespace() {
            assert_eq!(Model::named(name), None, "{name}");
        }
        let vocab = |name| Model::named(name).map(|model| model.vocab);
        assert_eq!(
            ["xlm-roberta-large", "bert-base-cased"].map(vocab),
            [Some(250_002), Some(28_996)]
        );
    }
}
