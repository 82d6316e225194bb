//! Settings, wherever they stand: command lines, argument dumps, JSON, YAML, logger lines, code.

mod implied;
mod key;
mod names;
mod spoken;

use std::sync::LazyLock;

use regex::Regex;

use super::Spans;
use crate::clean::{Doc, Span, squeezed};
use crate::model::{Model, parameters_in_name};
pub(crate) use key::Key;
use names::{ANNOUNCEMENTS, NAMES, Type};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Number(f64),
    Switch(bool),
    Word(String),
}

/// A setting as one place in the log states it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stated {
    pub(crate) key: Key,
    pub(crate) value: Value,
    /// As typed, with its dashes. Empty when the log states the setting in words.
    pub(crate) name: String,
    pub(crate) at: usize,
    /// The higher wins: a default, what the reporter says, what was printed, and a per-device value.
    pub(crate) authority: u8,
}

const DEFAULT: u8 = 0;
const SPOKEN: u8 = 1;
const GIVEN: u8 = 2;
const SPECIFIC: u8 = 3;

/// A name that is printed more often than this keeps its first and last places.
const MAX_PLACES: usize = 64;

/// What joins a name to its value, and the value.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let joint = r#"\s*(?:[:=]|\.\.+)|,\s*["']| *\|(?: *[a-z]+ *\|)?|, [ -~]{0,40}default ?=|"#;
    let section = r#"\{\s*["']?(?:enabled|device)["']?:\s*"#;
    let value = r"(?:[\w./~+-]|,\d\d\d\b)+";
    let pattern =
        format!(r#"(?-u)^["'`]?(?<joint>{joint})\s*(?:{section})?["'\[(]?(?<value>{value})?"#);
    Regex::new(&pattern).expect("a valid pattern")
});

pub(super) fn triggers() -> impl Iterator<Item = &'static str> {
    NAMES.iter().map(|name| name.stem).chain([
        "batch size",
        "batch-size",
        "Namespace(",
        "python ",
        "torchrun ",
    ])
}

pub(super) fn find(doc: &Doc, advice: &Spans, sentences: &[Span]) -> Vec<Stated> {
    let prose = Spans::new(sentences.iter().cloned());
    let mut settings = Vec::new();
    for name in NAMES {
        let mut places: Vec<Span> =
            doc.find(name.stem).filter(|span| !advice.contains(span.start)).collect();
        if places.len() > MAX_PLACES {
            places.drain(MAX_PLACES / 2..places.len() - MAX_PLACES / 2);
        }
        settings.extend(places.into_iter().filter_map(|stem| {
            let in_prose = prose.contains(stem.start);
            read(doc, name, stem, in_prose)
        }));
    }
    for (words, key, value) in ANNOUNCEMENTS {
        let places = doc.find(words).take(MAX_PLACES).filter(|span| !advice.contains(span.start));
        settings.extend(places.map(|span| Stated::in_words(*key, value.to_value(), span.start)));
    }
    settings.extend(implied::find(doc));
    settings.extend(spoken::find(doc, sentences));
    settings.sort_by_key(|stated| stated.at);
    settings
}

impl Stated {
    fn in_words(key: Key, value: Value, at: usize) -> Self {
        Self { key, value, name: String::new(), at, authority: GIVEN }
    }
}

fn read(doc: &Doc, name: &names::Name, stem: Span, in_prose: bool) -> Option<Stated> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let line = doc.line_at(stem.start).span.clone();
    let before = doc.slice(line.start.max(stem.start.saturating_sub(80))..stem.start);
    let after = doc.slice(stem.end..stem.end + 300);
    let lead = &before[before.trim_end_matches(is_name).len()..];
    let is_spaced = doc.slice(stem.clone()).contains(' ');
    let mut rest = after.trim_start_matches(|c| c != '.' && is_name(c));
    if is_spaced {
        // `Total train batch size (w. parallel) = 8` and `batch size per device = 8`.
        let label = rest.find(['=', ':']).filter(|&end| {
            end < 50
                && rest.starts_with([' '])
                && (rest.starts_with(" per") || rest.starts_with(" ("))
        });
        rest = &rest[label.unwrap_or(0)..];
    }
    let tail = &after[..after.len() - rest.len()];
    if name.is_whole
        && !(tail.is_empty() && (lead.trim_matches('-').is_empty() || lead.ends_with('.')))
    {
        return None;
    }
    let typed = format!("{lead}{}{tail}", doc.slice(stem.clone()));
    let is_flag = typed.starts_with('-');
    if name.stem.starts_with('-')
        && !(is_flag && doc.slice(stem.clone()) == name.stem.trim_start_matches('-'))
    {
        return None;
    }

    let captures = VALUE.captures(rest)?;
    let joint = &captures["joint"];
    let text = captures.name("value").map_or("", |value| value.as_str().trim_end_matches('.'));
    let is_bare = joint.trim().is_empty() && !is_flag;
    let value = match name.of {
        Type::Switch
            if is_flag
                && (text.is_empty()
                    || text.starts_with('-')
                    || joint.trim().is_empty() && switch(text).is_none()) =>
        {
            Value::Switch(true)
        }
        Type::Number if is_bare && in_prose => Value::Number(spoken::number_after(rest)?),
        Type::Number => Value::Number(number(text)?),
        _ if is_bare => return None,
        Type::Switch => Value::Switch(switch(text)?),
        Type::Word
            if text.is_empty()
                || text.starts_with('-')
                || text.starts_with("args.")
                || text.starts_with("self.") =>
        {
            return None;
        }
        // `model = model.cuda()` is code. A model's name has a size, a version or an owner in it.
        Type::Word
            if name.key == Key::Model
                && (rest[captures.get_match().end()..].starts_with('(')
                    || !text.contains(|c: char| c.is_ascii_digit() || c == '/' || c == '-')) =>
        {
            return None;
        }
        Type::Word => Value::Word(text.to_owned()),
    };

    let words_before = if is_spaced {
        before.rsplit([',', ':', '|', '=']).next().unwrap_or_default()
    } else {
        lead
    };
    let qualifiers = squeezed(&format!("{}|{tail}", if in_prose { lead } else { words_before }));
    let (key, is_specific) = names::qualify(name.key, &qualifiers)?;
    let section =
        doc.around(stem.start, 2, 0).start.max(stem.start.saturating_sub(160))..stem.start;
    let is_evaluation = key == Key::Batch
        && !is_specific
        && doc.find_any(names::EVALUATION_SECTIONS, section).is_some();
    let key = if is_evaluation { Key::EvalBatch } else { key };
    let authority = match () {
        () if key == Key::Model
            && parameters_in_name(text)
                .or(Model::named(text).map(|model| model.parameters))
                .is_none() =>
        {
            DEFAULT
        }
        () if joint.contains("default") => DEFAULT,
        () if in_prose && !is_flag => SPOKEN,
        () if is_specific => SPECIFIC,
        () => GIVEN,
    };
    let name = if is_spaced { String::new() } else { typed.trim_start_matches("args.").to_owned() };
    Some(Stated { key, value, name, at: stem.start, authority })
}

pub(crate) fn switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "false" | "0" | "no" | "off" | "none" | "null" | "32" | "32-true" | "fp32" | "o0" => {
            Some(false)
        }
        "true" | "yes" | "on" | "cpu" | "nvme" | "fp16" | "bf16" | "16-mixed" | "bf16-mixed"
        | "o1" | "o2" | "unsloth" => Some(true),
        "awq" | "gptq" | "fp8" | "bitsandbytes" | "bnb" | "full_shard" => Some(true),
        other => other.parse::<u32>().ok().map(|_| true),
    }
}

fn number(text: &str) -> Option<f64> {
    let digits = text.replace(',', "");
    let (digits, scale) =
        digits.strip_suffix(['k', 'K']).map_or((digits.as_str(), 1.0), |digits| (digits, 1024.0));
    let is_plain = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    digits.parse::<f64>().ok().filter(|value| is_plain && *value < 1e15).map(|value| value * scale)
}

/// Where each command that starts a job was echoed.
pub(super) fn launches(doc: &Doc) -> Vec<usize> {
    const PROGRAMS: [&str; 8] = [
        "python ",
        "python3 ",
        "torchrun ",
        "deepspeed ",
        "accelerate launch ",
        "vllm serve ",
        "llama-server ",
        "llama-cli ",
    ];
    let starts = doc.lines().iter().filter(|line| {
        let text = doc.slice(line.span.start..line.span.end.min(line.span.start + 200));
        let command = ["$ ", "# "]
            .iter()
            .find_map(|prompt| text.split_once(prompt))
            .map_or(text, |(_, command)| command);
        let command = command.trim_start_matches(['+', '!', ' ']);
        PROGRAMS.iter().any(|program| command.starts_with(program)) && command.contains(['.', '-'])
    });
    starts.map(|line| line.span.start).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clean::doc_of;
    use crate::parse::{detect, parse};

    fn value(text: &str, key: Key) -> Option<Value> {
        let doc = doc_of(text);
        parse(&doc, detect(&doc))
            .settings
            .into_iter()
            .find(|stated| stated.key == key)
            .map(|stated| stated.value)
    }

    #[test]
    fn reads_a_batch_size_in_every_notation() {
        for text in [
            "python t.py --batch-size 12 --lr 3",
            "Namespace(lr=3, batch_size=12)",
            "{\"train_micro_batch_size_per_gpu\": 12,}",
            "  micro_batch_size ............ 12",
            "['t.py', '--batch_size', '12']",
            "| batch_size | int | 12 |",
            "Instantaneous batch size per device = 12",
            "I lowered the batch size from 64 to 12 today.",
            "我把batch size设置为12了还是不行",
        ] {
            assert_eq!(value(text, Key::Batch), Some(Value::Number(12.0)), "{text}");
        }
    }

    #[test]
    fn other_batches_are_not_the_devices() {
        for text in [
            "eval_batch_size=8",
            "--global-batch-size 8",
            "Total train batch size (w. parallel) = 8",
            "batch_size=None",
        ] {
            assert_eq!(value(text, Key::Batch), None, "{text}");
        }
    }

    #[test]
    fn a_switch_is_on_off_or_unknown() {
        assert_eq!(value("python t.py --fp16 --lr 3", Key::Fp16), Some(Value::Switch(true)));
        assert_eq!(
            value("\"fp16\": {\n  \"enabled\": false", Key::Fp16),
            Some(Value::Switch(false))
        );
        assert_eq!(value("fp16_opt_level='O1'", Key::Fp16), None);
    }

    #[test]
    fn a_frameworks_advice_sets_nothing() {
        let advice = "If reserved but unallocated memory is large try setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True";
        assert_eq!(value(advice, Key::ExpandableSegments), None);
    }
}
