//! Settings that a log shows without naming them: a model in passing, the share of parameters that
//! train, and the shape of an input.

use super::{Authority, Stated, word_at};
use crate::parse::{standing, template, token};
use crate::read::{Doc, Span};
use crate::tools::{TOOLS, Trait};
use crate::vocab::{Key, Value, has_size_in_name};

pub(in crate::parse) const FAMILIES: &[&str] = &[
    "llama",
    "codellama",
    "tinyllama",
    "qwen",
    "mistral",
    "mixtral",
    "gemma",
    "glm",
    "chatglm",
    "baichuan",
    "deepseek",
    "falcon",
    "vicuna",
    "internlm",
    "llava",
    "bloom",
];

const TRAINABLE: &str = "trainable%";
pub(super) const TRIGGERS: &[&str] = &[TRAINABLE, "input_ids"];

/// A name after one of these is that of an experiment, whatever model it borrows from.
const OUTPUTS: &[&str] =
    &["output", "sav", "experiment", "run_name", "project", "wandb", "log_dir"];

/// Enough mentions of a family to find a model's name among paths.
const MAX_MENTIONS: usize = 100;

/// An adapter trains fewer percent of the parameters than the first, and full tuning more than the second.
const PERCENT_TRAINED: [f64; 2] = [25.0, 99.0];

pub(super) fn find(doc: &Doc) -> Vec<Stated> {
    let in_passing = mentioned_models(doc).chain(input_shapes(doc));
    let in_passing = in_passing.map(|stated| Stated { authority: Authority::Spoken, ..stated });
    in_passing.chain(served_models(doc)).chain(trained_shares(doc)).collect()
}

pub(crate) fn is_language_model(name: &str) -> bool {
    FAMILIES.iter().any(|family| name.to_ascii_lowercase().contains(family))
}

fn mentioned_models(doc: &Doc) -> impl Iterator<Item = Stated> {
    let mentions = FAMILIES.iter().flat_map(|family| doc.find_words(family).take(MAX_MENTIONS));
    let is_own = |span: &Span| {
        let (line, start) = (doc.line_at(span.start).span.clone(), word_at(doc, span.start).start);
        let is_output =
            doc.find_any(OUTPUTS, line.start.max(start.saturating_sub(40))..span.start).is_some();
        // A row of nvidia-smi names another process's model.
        !is_output && !doc.slice(line).ends_with("MiB |") && standing::is_stated(doc, span.start)
    };
    mentions.filter(is_own).filter_map(|span| {
        let is_part = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
        let humps = doc
            .slice(span.start.saturating_sub(20)..span.start)
            .rsplit(|c: char| !c.is_ascii_alphabetic())
            .next()?;
        let name =
            doc.slice(span.start - humps.len()..span.start + 80).split(|c| !is_part(c)).next()?;
        let name = name.trim_end_matches(['.', ':']);
        has_size_in_name(name)
            .then(|| Stated::in_words(Key::Model, Value::Word(name.to_owned()), span.start))
    })
}

fn served_models(doc: &Doc) -> impl Iterator<Item = Stated> {
    let commands =
        TOOLS.iter().filter(|tool| tool.has(Trait::TakesModelFirst)).flat_map(|tool| tool.commands);
    commands.flat_map(|command| doc.find_words(command).take(MAX_MENTIONS)).filter_map(|span| {
        let line = doc.line_at(span.start).span.clone();
        let mut words =
            doc.slice(span.end..line.end.min(span.end + 300)).strip_prefix(' ')?.split_whitespace();
        let name = words.next()?.trim_matches(['"', '\'', '`']);
        // In a sentence, the next word is no name.
        let is_command = name.contains(['/', ':', '-'])
            || words.next().is_none_or(|next| next.starts_with(['-', '\\']));
        (is_command && name.starts_with(|c: char| c.is_ascii_alphanumeric() || "/.~".contains(c)))
            .then(|| Stated::in_words(Key::Model, Value::Word(name.to_owned()), span.start))
    })
}

fn trained_shares(doc: &Doc) -> impl Iterator<Item = Stated> {
    doc.find(TRAINABLE).take(MAX_MENTIONS).filter_map(|span| {
        let percent =
            token::number(doc.slice(span.end..span.end + 24).trim_start_matches([':', '=']))
                .ok()?
                .1
                .value();
        let [adapter, full] = PERCENT_TRAINED;
        let stated = Stated::in_words(Key::Lora, Value::Switch(percent < adapter), span.start);
        (!(adapter..full).contains(&percent)).then_some(stated)
    })
}

fn input_shapes(doc: &Doc) -> impl Iterator<Item = Stated> {
    let shapes = template::find(doc, "input_ids…Size({shape}", doc.whole()).take(MAX_MENTIONS);
    shapes.filter(|(_, found)| found.shape.len() == 2).flat_map(|(span, found)| {
        let dimensions = [Key::Batch, Key::SeqLen].into_iter().zip(found.shape);
        dimensions
            .map(move |(key, count)| Stated::in_words(key, Value::Number(count as f64), span.start))
    })
}
