//! Settings, wherever they stand: command lines, argument dumps, JSON, YAML, logger lines, code.

mod implied;
mod names;
mod spoken;
mod statement;

use std::collections::HashMap;

use memchr::memmem;

use super::{Names, Spans};
use crate::read::{Doc, Span};
use crate::tools::{self, Change, Layer, Row, TOOLS, To, Tool, Words};
use crate::vocab::{Key, Value};

/// A setting as one place in the log states it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stated {
    pub(crate) key: Key,
    pub(crate) value: Value,
    /// As typed, with its dashes. Empty when the log states the setting in words.
    pub(crate) name: String,
    pub(crate) at: usize,
    pub(crate) authority: Authority,
    /// The tool whose name for it this is, unless it holds in any log.
    pub(crate) only_for: Option<&'static Tool>,
}

/// How far a statement is trusted against another of the same setting, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Authority {
    /// A default, or a mention in passing.
    Default,
    /// The reporter said it.
    Spoken,
    /// It was printed or typed.
    Given,
    /// Its name says that it is for one device.
    Specific,
}

/// A name that is printed more often than this keeps its first and last places.
const MAX_PLACES: usize = 64;

/// Flags are left to the commands that they stand in, so a name is looked for as dumps print it.
pub(super) fn triggers() -> impl Iterator<Item = String> {
    let names = tools::rows().flat_map(|(_, row)| row.names()).map(|name| name.replace('-', "_"));
    let others = commands().chain(["batch size", "batch-size", "Namespace("]);
    names.chain(others.map(str::to_owned))
}

fn commands() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().flat_map(|tool| tool.commands).copied()
}

pub(super) fn find(doc: &Doc, advice: &Spans, sentences: &[Span], names: &Names) -> Vec<Stated> {
    let prose = Spans::new(sentences.iter().cloned());
    // Many tools have the same option, which is read once for all of them.
    let mut statements: HashMap<_, Vec<Stated>> = HashMap::new();
    let mut settings = Vec::new();
    for (tool, row) in tools::rows() {
        settings.extend(signs(doc, row, advice));
        let (Change::Set(key, _), Words::Name(_, of)) = (row.change, row.words) else { continue };
        let only_for = (!row.is_anywhere && tool.layer != Layer::Script).then_some(tool);
        for name in row.names() {
            let option = (name, key, of, row.is_part, row.on, row.off);
            let read = statements.entry(option).or_insert_with(|| {
                let stems = places_of(doc, name, advice).into_iter();
                stems
                    .filter_map(|stem| statement::read(doc, row, name, stem, &prose, names))
                    .collect()
            });
            let own = read.iter().filter(|stated| is_for(tool, name, doc, stated.at));
            settings.extend(own.map(|stated| Stated { only_for, ..stated.clone() }));
        }
    }
    settings.extend(implied::find(doc));
    settings.extend(spoken::find(doc, sentences));
    settings.sort_by_key(|stated| stated.at);
    settings
}

fn places_of(doc: &Doc, name: &str, advice: &Spans) -> Vec<Span> {
    let mut places: Vec<Span> = if name.starts_with('-') {
        // The search ignores dashes, and a short flag without its own is in every other word.
        let flags = memmem::find_iter(doc.text().as_bytes(), name);
        flags
            .map(|at| at + name.len() - name.trim_start_matches('-').len()..at + name.len())
            .collect()
    } else {
        doc.find(name).collect()
    };
    places.retain(|span| !advice.contains(span.start));
    if places.len() > MAX_PLACES {
        places.drain(MAX_PLACES / 2..places.len() - MAX_PLACES / 2);
    }
    places
}

/// Every program has a use for each letter, so such a flag counts only in its own tool's command.
fn is_for(tool: &Tool, name: &str, doc: &Doc, at: usize) -> bool {
    name.trim_start_matches('-').len() > 1
        || doc.find_any(tool.commands, doc.line_at(at).span.start..at).is_some()
}

fn signs(doc: &Doc, row: &Row, advice: &Spans) -> Vec<Stated> {
    let (Words::Sign(words), Change::Set(key, to)) = (row.words, row.change) else {
        return Vec::new();
    };
    let value = match to {
        To::Number(number) => Value::Number(number),
        To::Word(word) => Value::Word(word.to_owned()),
        _ => Value::Switch(to == To::On),
    };
    let places = doc.find(words).take(MAX_PLACES).map(|span| span.start);
    let stated = places.filter(|&at| !advice.contains(at) && !is_conditional(doc, at));
    stated.map(|at| Stated::in_words(key, value.clone(), at)).collect()
}

/// Whether the line above is an `if`, so that the code at `at` may never have run.
fn is_conditional(doc: &Doc, at: usize) -> bool {
    let Some(row) = doc.row(at).checked_sub(1) else { return false };
    let above = doc.slice(doc.lines()[row].span.clone());
    let code = above.trim_matches(|c: char| c.is_ascii_digit() || "│ ".contains(c));
    code.starts_with("if ") && code.ends_with(':')
}

impl Stated {
    fn in_words(key: Key, value: Value, at: usize) -> Self {
        Self { key, value, name: String::new(), at, authority: Authority::Given, only_for: None }
    }
}

/// Where each command that starts a job was echoed.
pub(super) fn launches(doc: &Doc) -> Vec<usize> {
    let commands: Vec<&str> = commands().collect();
    let starts = doc.lines().iter().filter(|line| {
        let text = doc.slice(line.span.start..line.span.end.min(line.span.start + 200));
        let command = ["$ ", "# "]
            .iter()
            .find_map(|prompt| text.split_once(prompt))
            .map_or(text, |(_, command)| command);
        let command = command.trim_start_matches(['+', '!', ' ']);
        commands.iter().any(|program| command.starts_with(program)) && command.contains(['.', '-'])
    });
    starts.map(|line| line.span.start).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::{detect, parse};
    use crate::read::doc_of;

    fn value(text: &str, key: Key) -> Option<Value> {
        let doc = doc_of(text);
        parse(&doc, detect(&doc), &Names { cards: Vec::new(), tells_size: |_| false })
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
            "epoch: 1, batch: 120, loss: 2.5",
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
        assert_eq!(value("python t.py --fp16\n  0%| | 0/9", Key::Fp16), Some(Value::Switch(true)));
        assert_eq!(value("fp16_opt_level='O1'", Key::Fp16), None);
    }

    #[test]
    fn code_under_an_if_sets_nothing() {
        let call = "    model.gradient_checkpointing_enable()";
        assert_eq!(value(call, Key::Checkpointing), Some(Value::Switch(true)));
        assert_eq!(value(&format!("if save_memory:\n{call}"), Key::Checkpointing), None);
    }

    #[test]
    fn a_batch_that_works_is_not_the_one_that_failed() {
        assert_eq!(value("A batch size of 4 works for me.", Key::Batch), None);
        assert_eq!(value("我把batch size设为4就可以跑了", Key::Batch), None);
    }

    #[test]
    fn a_frameworks_advice_sets_nothing() {
        let advice = "If reserved but unallocated memory is large try setting PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True";
        assert_eq!(value(advice, Key::ExpandableSegments), None);
    }
}
