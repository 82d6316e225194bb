//! Undoes what terminals, loggers and web pages do to a log. Knows no framework's messages.

mod doc;
mod index;
mod interleaving;
mod markup;
mod prefix;
mod wrap;

pub(crate) use doc::{Doc, Line, Span, whole_words};
pub(crate) use index::{is_filler, squeezed};
pub(crate) use markup::strip_escapes;
pub(super) use prefix::rank_of;
pub(crate) use prefix::without_prefix;

use crate::read::input::drop_envelopes;
use crate::read::log::{Log, SourceLine, push_line};

/// The plain lines of a log, each remembering where it stood and which process wrote it.
pub(crate) fn clean(log: &Log) -> Doc {
    let mut lines: Vec<SourceLine> = Vec::with_capacity(log.lines.len());
    let mut gap = false;
    for line in &log.lines {
        gap |= line.follows_gap;
        let text = markup::strip_escapes(&line.text);
        if !text.trim().is_empty() {
            let follows_gap = std::mem::take(&mut gap);
            lines.push(SourceLine { text: text.into_owned(), follows_gap, ..*line });
        }
    }
    drop_envelopes(&mut lines);
    // A terminal wraps what it shows: after colours are gone, before anything else is removed.
    let (mut plain, mut marked_up) = (Vec::with_capacity(lines.len()), Vec::new());
    for line in wrap::rejoin(lines) {
        let text = markup::to_plain(&line.text);
        marked_up.extend((text != line.text).then_some(line.number));
        pieces(&text, &line).for_each(|piece| push_line(&mut plain, piece));
    }
    let prefixes = prefix::find(&plain);
    let mut doc =
        Doc::new(log, interleaving::undo(plain.into_iter().zip(prefixes), log.unbroken_traceback));
    doc.marked_up = marked_up;
    doc
}

/// Markup can hold line breaks of its own, so one line may become several.
fn pieces(plain: &str, line: &SourceLine) -> impl Iterator<Item = SourceLine> {
    let pieces = plain.split('\n').map(markup::unbox).filter(|piece| !piece.trim().is_empty());
    pieces.enumerate().map(|(nth, piece)| SourceLine {
        text: piece.trim_end().to_owned(),
        follows_gap: line.follows_gap && nth == 0,
        ..*line
    })
}

#[cfg(test)]
pub(crate) fn doc_of(text: &str) -> Doc {
    let mut reader = crate::read::Reader::new(Box::leak(Box::default()));
    reader.feed(text.as_bytes());
    clean(&reader.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(input: &str, expected: &str) {
        assert_eq!(doc_of(input).text().trim_end(), expected);
    }

    #[test]
    fn removes_colours_even_when_their_escape_was_lost() {
        check("\x1b[1;31mError\x1b[0m: [0;32mx[0m \\u001b[36my", "Error: x y");
    }

    #[test]
    fn removes_html_but_not_what_resembles_it() {
        check("<p>in &lt;module&gt;<br>file </torch_1></p>", "in <module>\nfile </torch_1>");
    }

    #[test]
    fn a_path_that_was_made_a_link_is_a_path_again() {
        check(
            "[/lib/net.py](https://localhost:8080/#) in f(x) [a](https://b)",
            "/lib/net.py in f(x) [a](https://b)",
        );
    }

    #[test]
    fn an_escaped_line_break_is_one_but_a_windows_path_is_not() {
        check(r"failed\n  at C:\nn\new.py", "failed\n  at C:\\nn\\new.py");
    }

    #[test]
    fn strips_stacked_prefixes_and_keeps_the_rank() {
        let doc = doc_of("web-1  | 2025-01-02T03:04:05.678Z  3: [rank11]: boom\n");
        assert_eq!(doc.text(), "boom\n");
        assert_eq!(doc.lines()[0].rank, Some(11));
    }

    #[test]
    fn gathers_each_ranks_traceback_at_its_error() {
        let lines = ["Traceback (most recent call last):", "  File \"a.py\"", "KeyError: 1"];
        let mixed: String =
            lines.iter().map(|line| format!("[rank0]: {line}\n[rank1]: {line}\n")).collect();
        check(&mixed, &[lines, lines].concat().join("\n"));
    }

    #[test]
    fn learns_an_unknown_prefix_from_its_repetition() {
        check("<<w1>> one\n<<w2>> two\n<<w1>> three", "one\ntwo\nthree");
    }

    #[test]
    fn rejoins_lines_cut_at_the_width_of_a_terminal() {
        let line = "a sentence that a narrow terminal has cut in the middle of words, not once \
                    but twice, so that its width shows";
        let pieces = [&line[..42], &line[42..84], &line[84..]];
        check(&pieces.join("\n"), line);
    }

    #[test]
    fn leaves_equally_long_records_apart() {
        let records = "step 100 | loss 3.780 | allocated 3.60 GiB | ok\n\
                       step 200 | loss 3.436 | allocated 4.09 GiB | ok\ndone";
        check(records, records);
    }
}
