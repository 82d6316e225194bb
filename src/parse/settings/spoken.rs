//! Settings that the reporter states in a sentence.

use std::sync::LazyLock;

use regex::Regex;

use super::{Authority, Stated};
use crate::read::{Doc, Span};
use crate::vocab::{Key, Value, has_size_in_name};

/// `4 GPUs`, `8 x A100`, `two cards`, `4张卡`.
static DEVICES: LazyLock<Regex> = LazyLock::new(|| {
    let count = r"(?-u:\b)(\d\d?|two|four|eight)".replace(r"\d", "[0-9]");
    Regex::new(&format!(
        "{count}(?:[ -]gpu| cards| ?[x*×] ?(?:[ahv][0-9]|rtx|[234]0[89]0)| [ahv][0-9]+s|张|块|卡)"
    ))
    .expect("a valid pattern")
});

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
    ("offload", Key::Offload),
    ("fsdp", Key::Sharded),
];

const FULL_TUNING: &[&str] = &["full", "全量", "全参"];

const IN_USE: &[&str] =
    &["using", "use ", "with ", "already", "enabled", "is on", " in ", "tried", "用", "开", "已"];
const NOT_IN_USE: &[&str] = &[
    "without", "no ", "not ", "n't", "disable", "off ", "should", "could", "would", "can ", "may ",
    "must ", "if ", "support", "requir", "?", "没", "不用", "未", "关",
];

pub(super) fn find(doc: &Doc, sentences: &[Span]) -> Vec<Stated> {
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
        if let Some(count) = device_count(&text) {
            state(Key::Devices, Value::Number(count));
        }
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        // To name a way of fine-tuning, and no other, is to say that it is the one in use.
        let is_in_use = |word: &str| has(IN_USE) || word.ends_with("lora") && !has(FULL_TUNING);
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
        let mut words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "-_./".contains(c)));
        // A name has at most an owner before it, and a path may be anything's.
        if let Some(name) =
            words.find(|word| has_size_in_name(word) && word.matches('/').count() < 2)
        {
            state(Key::Model, Value::Word(name.trim_end_matches('.').to_owned()));
        }
    }
    settings
}

/// Whether a word starts with `word`, as "exploration" does not with "lora".
fn mentions(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
            && !text[at + word.len()..].starts_with(".py")
    })
}

fn device_count(text: &str) -> Option<f64> {
    if text.contains("多卡") || text.contains("双卡") || text.contains("multi-gpu") {
        return Some(2.0);
    }
    match &DEVICES.captures(text)?[1] {
        "two" => Some(2.0),
        "four" => Some(4.0),
        "eight" => Some(8.0),
        digits => digits.parse().ok().filter(|&count| count > 0.0),
    }
}

/// The value in `… of 8`, `… is 8` or `… 设置为8`, and the last one in `… from 32 to 8`. One that
/// is said to work is not the failing run's.
pub(super) fn number_after(text: &str) -> Option<f64> {
    const LINKS: [&str; 12] =
        ["", "of", "is", "to", "was", "at", "set", "already", "only", "just", "down", "from"];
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
