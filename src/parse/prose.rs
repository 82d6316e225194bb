//! Finds the reporter's own sentences among the program's output, and what they say.

mod vocabulary;

use super::Spans;
use crate::read::{Doc, Origin, Span};
use crate::vocab::Clue;
use vocabulary::{FUNCTION_WORDS, NEGATIONS, SPEAKERS, STATEMENTS, Words};

/// In a log longer than this, a sentence needs a speaker unless it stands near either end.
const LONG_LOG: usize = 150;
const END_LINES: usize = 12;

const MAX_SENTENCES: usize = 400;
const MAX_SENTENCE: usize = 600;

/// How far before a predicate a negation still governs it.
const NEGATION_REACH: usize = 16;

pub(super) fn sentences(doc: &Doc, printed: &Spans) -> Vec<Span> {
    let count = doc.lines().len();
    let mut sentences = Vec::new();
    for (row, line) in doc.lines().iter().enumerate() {
        let text = doc.slice(line.span.clone());
        let is_warning =
            ["Warning:", "warnings.warn", "it/s", "s/it"].iter().any(|mark| text.contains(mark));
        if !matches!(line.origin, Origin::Unknown | Origin::TextCell) || is_warning {
            continue;
        }
        let needs_speaker = count > LONG_LOG && (END_LINES..count - END_LINES).contains(&row);
        for piece in printed.gaps(line.span.clone()) {
            let spoken =
                split(doc, piece).filter(|span| is_prose(doc.slice(span.clone()), needs_speaker));
            sentences.extend(spoken.take(MAX_SENTENCES - sentences.len()));
        }
    }
    sentences
}

fn split(doc: &Doc, piece: Span) -> impl Iterator<Item = Span> {
    let text = doc.slice(piece.clone());
    let ends = text.char_indices().filter_map(move |(at, c)| {
        let end = at + c.len_utf8();
        (c == '。' || matches!(c, '.' | '!' | '?') && text[end..].starts_with(' ')).then_some(end)
    });
    ends.chain([text.len()]).scan(0, move |start, end| {
        Some(piece.start + std::mem::replace(start, end)..piece.start + end)
    })
}

fn is_prose(sentence: &str, needs_speaker: bool) -> bool {
    if sentence.len() > MAX_SENTENCE
        || needs_speaker && !["I ", "y ", "e ", "我"].iter().any(|end| sentence.contains(end))
    {
        return false;
    }
    let text = normalise(sentence);
    if needs_speaker && find(&text, SPEAKERS).is_none() {
        return false;
    }
    let is_chinese = sentence.chars().filter(|c| ('一'..='鿿').contains(c)).count() >= 3;
    let symbols = sentence.bytes().filter(|byte| b"=(){}[]|<>\\".contains(byte)).count();
    let words = sentence.split_whitespace().count();
    let figures = sentence
        .split_whitespace()
        .filter(|word| word.contains(|c: char| c.is_ascii_digit()))
        .count();
    is_chinese
        || words >= 3
            && symbols * 2 < words
            && figures * 2 < words
            && find(&text, FUNCTION_WORDS).is_some()
}

/// Lower case, with single spaces for punctuation and one at each end, and `#` for each number.
fn normalise(sentence: &str) -> String {
    let mut text = String::from(" ");
    for c in sentence.chars() {
        let c = match c {
            '0'..='9' => '#',
            '\'' => continue,
            _ if c.is_ascii_punctuation() => ' ',
            _ => c.to_ascii_lowercase(),
        };
        if !(matches!(c, '#' | ' ') && text.ends_with(c)) {
            text.push(c);
        }
    }
    text + " "
}

/// Where one of `words` starts. An English one matches the start of a word.
fn find(text: &str, words: Words) -> Option<usize> {
    let starts_word = |at: usize| {
        !text.as_bytes()[at].is_ascii_alphabetic()
            || !text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
    };
    words
        .split_terminator('|')
        .filter_map(|word| text.match_indices(word).map(|(at, _)| at).find(|&at| starts_word(at)))
        .min()
}

pub(super) fn clues(doc: &Doc, sentences: &[Span]) -> Vec<(Clue, usize)> {
    let mut clues = Vec::new();
    for span in sentences {
        let sentence = doc.slice(span.clone());
        let at = span.end - sentence.trim_start().len();
        clues.extend(said_in(sentence).map(|clue| (clue, at)));
    }
    clues
}

fn said_in(sentence: &str) -> impl Iterator<Item = Clue> {
    let text = normalise(sentence);
    STATEMENTS.iter().filter_map(move |statement| {
        if find(&text, statement.unless).is_some() {
            return None;
        }
        let predicate = statement.parts.iter().try_fold(0, |_, words| find(&text, words))?;
        let lead =
            &text[text.floor_char_boundary(predicate.saturating_sub(NEGATION_REACH))..predicate];
        if find(lead, NEGATIONS).is_some() { statement.negated } else { Some(statement.clue) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::doc_of;

    fn says(text: &str, clue: Clue) -> bool {
        let doc = doc_of(text);
        clues(&doc, &sentences(&doc, &Spans::new([]))).iter().any(|&(found, _)| found == clue)
    }

    #[test]
    fn a_subject_and_a_predicate_make_a_statement_in_either_language() {
        assert!(says("The VRAM creeps up with each epoch.", Clue::SaysGrows));
        assert!(says("训练时显存越来越大", Clue::SaysGrows));
        assert!(!says("The loss keeps growing for me.", Clue::SaysGrows));
    }

    #[test]
    fn a_negation_turns_a_statement_round() {
        for sentence in ["The memory does not grow at all.", "显存没有增长"] {
            assert!(!says(sentence, Clue::SaysGrows));
            assert!(says(sentence, Clue::SaysSteady));
        }
    }

    #[test]
    fn a_logger_is_not_the_reporter() {
        assert!(!says(
            "2025-01-02 03:04:05 INFO the memory pool is growing to 3 GB",
            Clue::SaysGrows
        ));
    }
}
