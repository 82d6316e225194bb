//! Finds the reporter's own sentences among the program's output, and what they say.

mod vocabulary;

use super::{Spans, meaning, standing};
use crate::read::{Doc, Line, Origin, Span};
use crate::vocab::Clue;
use vocabulary::{FAILS, FUNCTION_WORDS, NEGATIONS, NOTICES, SPEAKERS, STATEMENTS, Words};

/// In a log longer than this, a sentence needs a speaker unless it stands near either end.
const LONG_LOG: usize = 150;
const END_LINES: usize = 12;

/// Past this many, those in the middle give way.
const MAX_SENTENCES: usize = 400;
const MAX_SENTENCE: usize = 600;

/// An option is also named in passing, and has the words of evaluation and data too often.
const BLAMED: [Clue; 4] = [Clue::NamesSaving, Clue::InMerge, Clue::InTileable, Clue::InAllPairs];
/// How far before a predicate a negation still governs it.
const NEGATION_REACH: usize = 16;

/// What reads as a person's sentence, wherever it stands. People do not repeat a line.
pub(super) fn sentences(doc: &Doc, printed: &Spans) -> Vec<Span> {
    let (mut sentences, mut seen) = (Vec::new(), foldhash::HashSet::default());
    let is_written = |line: &&Line| {
        let words: Vec<u8> =
            doc.slice(line.span.clone()).bytes().filter(|byte| !byte.is_ascii_digit()).collect();
        matches!(line.origin, Origin::Unknown | Origin::TextCell)
            && seen.insert(words)
            && !is_output(doc, line)
    };
    for piece in
        doc.lines().iter().filter(is_written).flat_map(|line| printed.gaps(line.span.clone()))
    {
        for span in split(doc, piece).filter(|span| has_words(doc.slice(span.clone()))) {
            let text = normalise(doc.slice(span.clone()));
            let is_chinese = text.contains(|c| ('一'..='鿿').contains(&c));
            let is_notice = || find(&text, NOTICES).is_some() && find(&text, SPEAKERS).is_none();

            if (is_chinese
                || find(&text, FUNCTION_WORDS).is_some()
                || is_list(doc.slice(span.clone())))
                && !is_notice()
                && !standing::is_comment(doc, span.end - 1)
            {
                sentences.push(span);
            }
        }
        if sentences.len() >= MAX_SENTENCES {
            sentences.drain(MAX_SENTENCES / 2..sentences.len() - MAX_SENTENCES / 4);
        }
    }
    sentences
}

/// Programs print sentences too, so one that stands amid their output needs an "I".
pub(super) fn by_the_reporter(
    doc: &Doc,
    sentences: &[Span],
    printed: &Spans,
    signs: &[(Clue, usize)],
) -> Vec<Span> {
    let lines = doc.lines();
    let is_printed = |line: &Line| {
        line.origin == Origin::Output || is_output(doc, line) || printed.contains(line.span.start)
    };
    let is_amid_output = |row: usize| {
        let is_deep = lines.len() > LONG_LOG && (END_LINES..lines.len() - END_LINES).contains(&row);
        // A blank line or a fence parts a person's words from what they paste.
        let goes_on = |pair: &&[Line]| {
            pair[1].number <= pair[0].number + 1
                && pair.iter().all(|line| !doc.slice(line.span.clone()).starts_with("```"))
        };
        let mut above = lines[..=row].windows(2).rev().take(END_LINES).take_while(goes_on);
        let mut below = lines[row..].windows(2).take(END_LINES).take_while(goes_on);
        is_deep || above.any(|pair| is_printed(&pair[0])) && below.any(|pair| is_printed(&pair[1]))
    };
    let is_known_warning = |span: &Span| {
        signs.iter().any(|&(clue, at)| clue.is_a_warning() && doc.row(at) == doc.row(span.start))
    };
    let is_spoken = |span: &&Span| {
        let has_speaker = || find(&normalise(doc.slice((*span).clone())), SPEAKERS).is_some();
        !is_amid_output(doc.row(span.start)) && !is_known_warning(span) || has_speaker()
    };
    sentences.iter().filter(is_spoken).cloned().collect()
}

/// A warning, a progress bar, a command, a record, or a line under a level such as `[W]`.
fn is_output(doc: &Doc, line: &Line) -> bool {
    let text = doc.slice(line.span.clone());
    ["Warning:", "warnings.warn", "it/s", "s/it"].iter().any(|mark| text.contains(mark))
        || ["$ ", "{'", "{\""].iter().any(|start| text.starts_with(start))
        || text.starts_with('[') && text.get(2..4) == Some("] ")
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

fn has_words(sentence: &str) -> bool {
    if sentence.len() > MAX_SENTENCE {
        return false;
    }
    let is_chinese = sentence.chars().filter(|c| ('一'..='鿿').contains(c)).count() >= 3;
    let symbols = sentence.bytes().filter(|byte| b"=(){}[]|<>\\".contains(byte)).count();
    let words = sentence.split_whitespace().count();
    let figures = || {
        sentence
            .split_whitespace()
            .filter(|word| word.contains(|c: char| c.is_ascii_digit()))
            .count()
    };
    is_chinese || words >= 3 && symbols * 2 < words && (is_list(sentence) || figures() * 2 < words)
}

/// People list their setup in names and sizes, with no verb. A table's row has no full stop.
fn is_list(sentence: &str) -> bool {
    sentence.ends_with('.') && sentence.contains(", ") || sentence.contains('，')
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
        // Most are absent, and this is the quicker search.
        .filter(|word| text.contains(word))
        .filter_map(|word| text.match_indices(word).map(|(at, _)| at).find(|&at| starts_word(at)))
        .min()
}

pub(super) fn clues(doc: &Doc, sentences: &[Span]) -> Vec<(Clue, usize)> {
    let mut clues = Vec::new();
    for span in sentences {
        let sentence = doc.slice(span.clone());
        let at = span.end - sentence.trim_start().len();
        clues.extend(said_in(sentence).chain(blamed_in(sentence)).map(|clue| (clue, at)));
    }
    clues
}

/// What the name means that a clause about the failure has, as in "it dies in `merge_lora`".
fn blamed_in(sentence: &str) -> impl Iterator<Item = Clue> {
    let clauses = sentence
        .split([',', ';', '，', '；'])
        .filter(|clause| find(&normalise(clause), FAILS).is_some());
    let words = clauses
        .flat_map(|clause| clause.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)));
    let names = words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains('_') || word.ends_with(".py"));
    names.flat_map(|name| match name.ends_with(".py") {
        true => Vec::from_iter(meaning::of_script(name)),
        false => Vec::from_iter(meaning::of(name).filter(|clue| BLAMED.contains(clue))),
    })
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
        let none = Spans::new([]);
        let spoken = by_the_reporter(
            &doc,
            &sentences(&doc, &none),
            &none,
            &crate::parse::signs::find(&doc, &none),
        );
        clues(&doc, &spoken).iter().any(|&(found, _)| found == clue)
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
    fn a_program_is_not_the_reporter() {
        for text in [
            "2025-01-02 03:04:05 INFO the memory pool is growing to 3 GB",
            "# the memory keeps growing in this loop",
            "x = step(x)  # the memory keeps growing here",
            "Warning - the memory keeps growing until the cache is cleared",
            "Your memory usage will grow with each step unless you detach it.",
            "$ python a.py\nThe memory pool is growing on demand\n 5%| | 5/99 [00:01, 3.1it/s]",
        ] {
            assert!(!says(text, Clue::SaysGrows), "{text}");
        }
    }

    #[test]
    fn a_retry_or_a_setting_is_no_sign_of_growth() {
        for text in [
            "This is the first time I have trained a model",
            "I ran it again and it still fails",
            "I rerun the script and get the same error.",
            "The usage increases when I raise the batch size",
            "My memory grows with the resolution.",
        ] {
            assert!(!says(text, Clue::SaysGrows) && !says(text, Clue::SaysOnRepeat), "{text}");
        }
        assert!(says("It works the first time, but not after.", Clue::SaysOnRepeat));
        assert!(says("With a batch size of 4 the memory grows every step.", Clue::SaysGrows));
    }
}
