//! Settings that the reporter states in a sentence.

use super::hardware::{card_size, device_count};
use super::{Authority, Stated};
use crate::parse::Names;
use crate::read::{Doc, Span};
use crate::vocab::{Key, Value, has_size_in_name};

pub(super) const TRIGGERS: &[&str] =
    &["gpu", "gpus", "cards", "x", "×", "full fine", "full param", "卡", "全量", "全参"];

pub(super) const MENTIONS: &[(&str, Key)] = &[
    ("gradient checkpointing", Key::Checkpointing),
    ("mixed precision", Key::MixedPrecision),
    ("fp16", Key::Fp16),
    ("bf16", Key::Bf16),
    ("lora", Key::Lora),
    ("qlora", Key::Lora),
    ("qlora", Key::Quantized),
    ("4-bit", Key::Quantized),
    ("4bit", Key::Quantized),
    ("int4", Key::Quantized),
    ("int8", Key::Quantized),
    ("gptq", Key::Quantized),
    ("awq", Key::Quantized),
    ("nf4", Key::Quantized),
    ("offload", Key::Offload),
    ("fsdp", Key::Sharded),
];

const MAX_NAME_WORDS: usize = 3;
const FULL_TUNING: &[&str] = &["full", "全量", "全参"];

const IN_USE: &[&str] =
    &["using", "use ", "with ", "already", "enabled", "is on", " in ", "tried", "用", "开", "已"];
const NOT_IN_USE: &[&str] = &[
    "without", "no ", "not ", "n't", "disable", "off ", "should", "could", "would", "can ", "may ",
    "must ", "if ", "support", "requir", "?", "没", "不用", "未", "关", "works", "fits", "instead",
    "能跑", "可以",
];

pub(super) fn find(doc: &Doc, sentences: &[Span], names: &Names) -> Vec<Stated> {
    let mut settings = Vec::new();
    for span in sentences {
        let text =
            doc.slice(span.clone()).to_lowercase().replace("gradient_check", "gradient check");
        let mut state = |key, value| {
            settings.push(Stated {
                authority: Authority::Default,
                ..Stated::in_words(key, value, span.start)
            })
        };
        if let Some(count) =
            device_count(&text).filter(|_| !text.trim_start().starts_with("should"))
        {
            state(Key::Devices, Value::Number(count.into()));
        }
        if let Some(gib) = card_size(&text) {
            state(Key::Card, Value::Word(gib.to_string()));
        }
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        // To name a setting is to say that it is in use, unless it is one of two ways to tune.
        let is_in_use = |word: &str| has(IN_USE) || !word.ends_with("lora") || !has(FULL_TUNING);
        if !has(NOT_IN_USE) {
            MENTIONS
                .iter()
                .filter(|(word, _)| mentions(&text, word) && is_in_use(word))
                .for_each(|&(_, key)| state(key, Value::Switch(true)));
        }
        if has(&["full fine", "full-param", "full param", "全量微调", "全参"])
            && !mentions(&text, "lora")
        {
            state(Key::Lora, Value::Switch(false));
        }
        if let Some(name) = model_in(&text, names) {
            state(Key::Model, Value::Word(name));
        }
    }
    settings
}

/// People write `Llama 2 70B` and `Whisper large` as often as the hub's names.
fn model_in(text: &str, names: &Names) -> Option<String> {
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "-_./".contains(c)));
    // A name has at most an owner before it, and a path may be anything's.
    let words: Vec<&str> = words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty() && word.matches('/').count() < 2)
        .collect();
    let listed =
        (0..words.len()).filter(|&first| (names.starts_model)(words[first])).find_map(|first| {
            let longest_first = (first + 1..=words.len().min(first + MAX_NAME_WORDS)).rev();
            longest_first.map(|end| words[first..end].join("-")).find(|name| (names.is_model)(name))
        });
    let sized = words.iter().find(|word| has_size_in_name(word));
    // A word with a size may have a variant in it that no row has.
    match (listed, sized) {
        (Some(listed), Some(sized)) if !listed.contains(*sized) => Some((*sized).to_owned()),
        (listed, sized) => listed.or(sized.map(|&word| word.to_owned())),
    }
}

/// Whether a word starts with `word`, as "exploration" does not with "lora".
fn mentions(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
            && !text[at + word.len()..].starts_with(".py")
    })
}

/// The value in `… of 8`, `… is 8` or `… 设置为8`, and the last one in `… from 32 to 8`. One that
/// is said to work is not the failing run's.
pub(super) fn number_after(text: &str) -> Option<f64> {
    const LINKS: [&str; 15] = [
        "", "s", "are", "both", "of", "is", "to", "was", "at", "set", "already", "only", "just",
        "down", "from",
    ];
    const WORKS: [&str; 9] =
        ["works", "worked", "is fine", "runs fine", "fits", "就可以", "就能", "可以", "没问题"];
    let is_digit = |c: char| c.is_ascii_digit();
    let (link, rest) = text.split_at(text.find(is_digit)?);
    let is_chinese = !link.is_ascii() && link.chars().count() <= 8 && !link.contains([',', '。']);
    if !is_chinese && !link.split(' ').all(|word| LINKS.contains(&word)) {
        return None;
    }
    let (digits, rest) =
        rest.split_at(rest.find(|c| !is_digit(c) && c != '.').unwrap_or(rest.len()));
    if link.contains("from") || link.contains('从') {
        number_after(rest)
    } else if WORKS.iter().any(|verb| rest.trim_start().starts_with(verb)) {
        None
    } else {
        digits.trim_end_matches('.').parse().ok()
    }
}
