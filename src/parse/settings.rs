//! Settings, wherever they stand: command lines, argument dumps, JSON, YAML, logger lines, code.

mod hardware;
mod implied;
mod names;
mod signs;
mod sources;
mod spoken;
mod statement;

use std::collections::HashMap;

use memchr::memmem;

use super::{Frame, Names, Spans, standing};
use crate::read::{Doc, Span};
use crate::tools::{self, Layer, Syntax, Tool, Words};
use crate::vocab::{Key, Value};
pub(super) use implied::FAMILIES;
pub(crate) use implied::is_language_model;
use sources::Sources;

/// A setting as one place in the log states it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stated {
    pub(crate) key: Key,
    pub(crate) value: Value,
    /// As typed, with its dashes. Empty when the log states the setting in words.
    pub(crate) name: String,
    /// How the name is joined to its value, if in a way that people write.
    pub(crate) syntax: Option<Syntax>,
    pub(crate) at: usize,
    pub(crate) authority: Authority,
    /// Its name says that it is for one device.
    pub(crate) is_specific: bool,
    /// The tool whose name for it this is, unless it holds in any log.
    pub(crate) only_for: Option<&'static Tool>,
}

/// An option as one place in the log gives it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Written {
    /// The catalogue's name for it, and whether that is only a part of `name`.
    pub(crate) option: (&'static str, bool),
    /// As typed, with its dashes.
    pub(crate) name: String,
    /// `true` for a flag alone, and empty for one that is only listed or recommended.
    pub(crate) value: String,
    pub(crate) syntax: Option<Syntax>,
    pub(crate) at: usize,
    pub(crate) authority: Authority,
}

/// How far a statement is trusted against another of the same setting, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Authority {
    /// A default, or a mention in passing.
    Default,
    /// The reporter said it.
    Spoken,
    /// It stands in source code, which may not have run.
    Code,
    /// It stands in a config file, which a command line can override.
    Config,
    /// It was typed, or printed. The program prints after the command, so it has the last word.
    Given,
}

/// A name that is printed more often than this keeps its first and last places.
const MAX_PLACES: usize = 64;

pub(super) fn triggers() -> impl Iterator<Item = &'static str> {
    let signs = tools::rows()
        .filter_map(|(_, row)| if let Words::Sign(words) = row.words { Some(words) } else { None });
    let conditions = tools::rows().flat_map(|(_, row)| row.when).flat_map(|when| when.phrases());
    let others = [implied::FAMILIES, implied::TRIGGERS, spoken::TRIGGERS].concat();
    tools::rows()
        .flat_map(|(_, row)| row.names())
        .chain(signs)
        .chain(conditions)
        .chain(others)
        .chain(spoken::MENTIONS.iter().map(|&(word, _)| word))
}

pub(super) fn find(
    doc: &Doc,
    advice: &Spans,
    sentences: &[Span],
    frames: &[Frame],
    names: &Names,
) -> (Vec<Stated>, Vec<Written>) {
    let sources = Sources::new(doc, sentences, frames);
    // Many tools have the same option, which is searched for once.
    let mut places: HashMap<_, Vec<Span>> = HashMap::new();
    let (mut settings, mut options) = (Vec::new(), Vec::new());
    for (tool, row) in tools::rows() {
        settings.extend(signs::find(doc, row, advice));
        let only_for = (!row.is_anywhere && tool.layer != Layer::Script).then_some(tool);
        for name in row.names().chain(row.needed_names()) {
            // Every program has a use for each letter, so such a flag counts only in its own tool's command.
            let commands = (name.trim_start_matches('-').len() == 1).then_some(tool.commands);
            let stems = places.entry((name, commands)).or_insert_with(|| {
                let mut stems = places_of(doc, name, advice);
                // The arguments and defaults in a library's code are not the job's settings.
                stems.retain(|stem| !sources.library_code.contains(stem.start));
                stems.retain(|stem| {
                    commands.is_none_or(|own| {
                        doc.find_any(own, doc.line_at(stem.start).span.start..stem.start).is_some()
                    })
                });
                options.extend(
                    stems
                        .iter()
                        .filter_map(|stem| statement::written(doc, name, stem.clone(), &sources)),
                );
                stems
            });
            let own = stems.iter().filter(|_| row.names().any(|own| own == name));
            let read = own
                .filter_map(|stem| statement::read(doc, row, name, stem.clone(), &sources, names));
            settings.extend(read.map(|stated| Stated { only_for, ..stated }));
        }
    }
    options.retain(|written| !standing::is_comment(doc, written.at));
    settings.extend(implied::find(doc));
    settings.extend(spoken::find(doc, sentences, names));
    settings.retain(|stated| !standing::is_comment(doc, stated.at));
    for stated in &mut settings {
        stated.authority = stated.authority.min(sources.authority(doc, stated.at));
    }
    settings.sort_by_key(|stated| stated.at);
    (settings, options)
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
        // A name that is also a common word must not crowd out the places that give it a value.
        let has_value = |span: &Span| {
            let after = doc
                .slice(span.end..span.end + 48)
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-\"'".contains(c));
            doc.slice(word_at(doc, span.start)).starts_with('-')
                || after.trim_start_matches(' ').starts_with([':', '=', '|', '.', '('])
                || name.ends_with('(')
                || doc.slice(span.clone()).contains(' ')
        };
        places.retain(has_value);
    }
    if places.len() > MAX_PLACES {
        places.drain(MAX_PLACES / 2..places.len() - MAX_PLACES / 2);
    }
    places
}

/// The word that holds `at`, up to spaces and quotes.
fn word_at(doc: &Doc, at: usize) -> Span {
    let is_end = |c: char| !c.is_ascii_graphic() || "\"'`,()[]=".contains(c);
    let before = doc.slice(at.saturating_sub(200)..at).rsplit(is_end).next().unwrap_or_default();
    at - before.len()..at + doc.slice(at..at + 200).split(is_end).next().map_or(0, str::len)
}

impl Stated {
    fn in_words(key: Key, value: Value, at: usize) -> Self {
        Self {
            key,
            value,
            name: String::new(),
            syntax: None,
            at,
            authority: Authority::Given,
            is_specific: false,
            only_for: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::{detect, parse};
    use crate::read::doc_of;

    fn value(text: &str, key: Key) -> Option<Value> {
        let doc = doc_of(text);
        parse(
            &doc,
            detect(&doc),
            &Names {
                cards: Vec::new(),
                tells_size: |_| false,
                is_model: |_| false,
                starts_model: |_| false,
            },
        )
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
    fn a_comment_or_a_denial_sets_nothing() {
        for text in [
            "# deepspeed: examples/ds_z3_config.json",
            "#zero_stage: 3",
            "lr: 3  # or zero3",
            "x = 1  // zero_stage=3",
            "this is not zero3",
            "nonzero3",
        ] {
            assert_eq!(value(text, Key::ZeroStage), None, "{text}");
        }
        assert_eq!(value("--deepspeed ds_zero2_no_offload.json", Key::Offload), None);
        for text in [
            "# python t.py --batch_size 4",
            "root@box:/app# python t.py --batch_size 4",
            "#### batch_size: 4 ####",
        ] {
            assert_eq!(value(text, Key::Batch), Some(Value::Number(4.0)), "{text}");
        }
    }

    #[test]
    fn a_word_must_be_one_that_the_setting_can_have() {
        for (text, key) in [
            ("softmax(dim, dtype=dtype)", Key::Dtype),
            ("tf.Tensor(shape=(2, 3), dtype=float32)", Key::Dtype),
            ("--max-model-len 32768", Key::Model),
            ("d_model=640", Key::Model),
            ("config_file=None", Key::ConfigFile),
            ("'optim': {'lr': 0.1}", Key::Optimizer),
        ] {
            assert_eq!(value(text, key), None, "{text}");
        }
        assert_eq!(
            value("vllm serve m --max-model-len 32768", Key::Model),
            Some(Value::Word("m".into()))
        );
    }

    #[test]
    fn the_share_of_parameters_that_train_tells_an_adapter_from_full_tuning() {
        let lora = |share| value(&format!("all params: 7 || trainable%: {share}"), Key::Lora);
        assert_eq!(
            ["0.26", "60.0", "100.0000"].map(lora),
            [Some(Value::Switch(true)), None, Some(Value::Switch(false))]
        );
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
