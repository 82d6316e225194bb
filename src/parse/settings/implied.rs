//! Settings that a log shows without naming them: a model in passing, and the shape of an input.

use super::{Authority, Stated};
use crate::parse::template;
use crate::read::{Doc, Span};
use crate::vocab::{Key, Value, parameters_in_name};

const FAMILIES: &[&str] = &[
    "llama", "qwen", "mistral", "mixtral", "gemma", "glm", "baichuan", "deepseek", "falcon",
    "vicuna", "internlm", "llava", "bloom",
];

/// Enough mentions of a family to find a model's name among paths.
const MAX_MENTIONS: usize = 100;

pub(super) fn find(doc: &Doc) -> Vec<Stated> {
    let stated =
        |authority, key, value, at| Stated { authority, ..Stated::in_words(key, value, at) };
    let mentions = FAMILIES.iter().flat_map(|family| doc.find(family).take(MAX_MENTIONS));
    // A row of nvidia-smi names another process's model.
    let is_own = |span: &Span| !doc.slice(doc.line_at(span.start).span.clone()).ends_with("MiB |");
    let models = mentions.filter(is_own).filter_map(|span| {
        let name = doc
            .slice(span.start..span.start + 80)
            .split(|c: char| !(c.is_ascii_alphanumeric() || "-_.:".contains(c)))
            .next()?;
        let name = name.trim_end_matches(['.', ':']);
        parameters_in_name(name).map(|_| {
            stated(Authority::Spoken, Key::Model, Value::Word(name.to_owned()), span.start)
        })
    });
    let shapes = template::find(doc, "input_ids…Size({shape}", doc.whole()).take(MAX_MENTIONS);
    let dimensions =
        shapes.filter(|(_, found)| found.shape.len() == 2).flat_map(|(span, found)| {
            [Key::Batch, Key::SeqLen].into_iter().zip(found.shape).map(move |(key, count)| {
                stated(Authority::Spoken, key, Value::Number(count as f64), span.start)
            })
        });
    models.chain(dimensions).collect()
}
