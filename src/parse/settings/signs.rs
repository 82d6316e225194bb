//! Fixed words that show a setting without naming it.

use super::{Authority, MAX_PLACES, Stated, word_at};
use crate::parse::{Spans, standing};
use crate::read::{Doc, Span};
use crate::tools::{Change, Row, To, Words};
use crate::vocab::Value;

pub(super) fn find(doc: &Doc, row: &Row, advice: &Spans) -> Vec<Stated> {
    let (Words::Sign(words), Change::Set(key, to)) = (row.words, row.change) else {
        return Vec::new();
    };
    let value = match to {
        To::Number(number) => Value::Number(number),
        To::Word(word) => Value::Word(word.to_owned()),
        _ => Value::Switch(to == To::On),
    };
    let is_whole = |span: &Span| {
        (!words.starts_with("--") || doc.slice(span.start.saturating_sub(2)..span.start) == "--")
            && !doc.slice(span.end..span.end + 1).starts_with(|c: char| c.is_ascii_digit())
    };
    let places = doc.find_words(words).filter(is_whole).take(MAX_PLACES).map(|span| span.start);
    let stated = places.filter(|&at| {
        !advice.contains(at) && standing::is_stated(doc, at) && !is_conditional(doc, at)
    });
    // A file's name says what it was meant for, and its contents what it does.
    let authority = |at| if is_in_path(doc, at) { Authority::Spoken } else { Authority::Given };
    stated
        .map(|at| Stated { authority: authority(at), ..Stated::in_words(key, value.clone(), at) })
        .collect()
}

fn is_in_path(doc: &Doc, at: usize) -> bool {
    let word = doc.slice(word_at(doc, at));
    word.contains('/') || word.ends_with(".json") || word.ends_with(".yaml")
}

/// Whether the line above is an `if`, so that the code at `at` may never have run.
fn is_conditional(doc: &Doc, at: usize) -> bool {
    let Some(row) = doc.row(at).checked_sub(1) else { return false };
    let above = doc.slice(doc.lines()[row].span.clone());
    let code = above.trim_matches(|c: char| c.is_ascii_digit() || "│ ".contains(c));
    code.starts_with("if ") && code.ends_with(':')
}
