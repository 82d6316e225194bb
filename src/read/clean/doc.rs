//! A cleaned log: one searchable text, and the origin of each of its lines.

use std::num::NonZeroU64;
use std::ops::Range;

use super::index::Index;
use super::markup;
use super::prefix::Prefix;
use crate::read::log::{Log, Origin, SourceLine};
use crate::vocab::Cite;

/// A range of bytes of a [`Doc`]'s text.
pub(crate) type Span = Range<usize>;

/// The most of a line that is quoted, and how much of that may precede the cited place.
const QUOTE_LEN: usize = 240;
const QUOTE_LEAD: usize = 60;

#[derive(Clone, Debug)]
pub(crate) struct Doc {
    name: Option<String>,
    text: String,
    lines: Vec<Line>,
    index: Index,
    counted_ranks: Vec<(u64, u32)>,
    /// The numbers of the lines that markup was taken out of, in order.
    pub(super) marked_up: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) span: Span,
    /// In the original input.
    pub(crate) number: u64,
    /// What was removed from its start.
    pub(crate) prefix: String,
    pub(crate) rank: Option<u32>,
    writer: Option<NonZeroU64>,
    pub(crate) origin: Origin,
    /// Further lines like it that were only counted.
    pub(crate) repeats: u64,
    pub(crate) follows_gap: bool,
}

impl Line {
    /// Whether one process may have written both lines.
    pub(crate) fn may_share_writer(&self, other: &Self) -> bool {
        self.writer.zip(other.writer).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

impl Doc {
    pub(super) fn new(log: &Log, source: Vec<(SourceLine, Prefix)>) -> Self {
        let mut text = String::new();
        let mut lines = Vec::new();
        for (line, prefix) in source {
            let (before, body) = line.text.split_at(prefix.len);
            let body = markup::unbox(body);
            if body.trim().is_empty() {
                continue;
            }
            lines.push(Line {
                span: text.len()..text.len() + body.len(),
                number: line.number,
                prefix: before.to_owned(),
                rank: prefix.rank,
                writer: prefix.writer,
                origin: if prefix.logged { Origin::Output } else { line.origin },
                repeats: line.repeats.saturating_add(markup::cluster_repeats(body)),
                follows_gap: line.follows_gap,
            });
            text.push_str(body);
            text.push('\n');
        }
        let (name, counted_ranks) = (log.name.clone(), log.counted_ranks.clone());
        Self { name, index: Index::new(&text), text, lines, counted_ranks, marked_up: Vec::new() }
    }

    /// Lines that need no cleaning, each with its number in the file.
    pub(crate) fn of_lines(name: &str, lines: impl Iterator<Item = (u64, String)>) -> Self {
        let line = |(number, text): (u64, String)| {
            (SourceLine::new(number, &text, Origin::Output), Prefix::default())
        };
        Self::new(&Log::default().named(name), lines.map(line).collect())
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Whether cleaning may have changed the words of a line.
    pub(crate) fn had_markup(&self, line: &Line) -> bool {
        self.marked_up.binary_search(&line.number).is_ok()
    }

    pub(crate) fn whole(&self) -> Span {
        0..self.text.len()
    }

    /// The text of a span, clipped to the document and to whole characters.
    pub(crate) fn slice(&self, span: Span) -> &str {
        let end = self.text.floor_char_boundary(span.end);
        &self.text[self.text.ceil_char_boundary(span.start).min(end)..end]
    }

    /// The position in [`Self::lines`] of the line that holds a byte of the text.
    pub(crate) fn row(&self, at: usize) -> usize {
        self.lines.partition_point(|line| line.span.start <= at).saturating_sub(1)
    }

    /// The line that holds a byte of the text.
    pub(crate) fn line_at(&self, at: usize) -> &Line {
        &self.lines[self.row(at)]
    }

    /// The ranks that wrote the line that holds `at`, or its repeats.
    pub(crate) fn ranks(&self, at: usize) -> impl Iterator<Item = u32> {
        let line = self.line_at(at);
        let counted = if line.repeats > 0 { &self.counted_ranks[..] } else { &[] };
        counted
            .iter()
            .filter(|(number, _)| *number == line.number)
            .map(|&(_, rank)| rank)
            .chain(line.rank)
    }

    /// The line that holds `at`, with some lines before and after it.
    pub(crate) fn around(&self, at: usize, before: usize, after: usize) -> Span {
        let Some(end) = self.lines.len().checked_sub(1) else { return 0..0 };
        let row = self.row(at);
        let last = row.saturating_add(after).min(end);
        self.lines[row.saturating_sub(before)].span.start..self.lines[last].span.end
    }

    pub(crate) fn starts_word(&self, at: usize) -> bool {
        let is_letter = |at: Option<usize>| {
            at.and_then(|at| self.text.as_bytes().get(at)).is_some_and(u8::is_ascii_alphabetic)
        };
        !(is_letter(Some(at)) && is_letter(at.checked_sub(1)))
    }

    /// Each place where `phrase` stands as words of its own, and not inside or across others.
    pub(crate) fn find_words(&self, phrase: &str) -> impl Iterator<Item = Span> + use<'_> {
        self.find_words_in(phrase, self.whole())
    }

    pub(crate) fn find_words_in(
        &self,
        phrase: &str,
        span: Span,
    ) -> impl Iterator<Item = Span> + use<'_> {
        // `ZeRO-3` is one word too.
        let joints = |text: &str| {
            text.trim_end_matches(|c: char| c.is_ascii_digit() || " _-".contains(c))
                .contains([' ', '_', '-'])
        };
        let allowed = joints(phrase);
        self.find_in(phrase, span).filter(move |span| {
            let bytes = self.text.as_bytes();
            let is_hump = bytes[span.start].is_ascii_uppercase()
                && bytes[..span.start].last().is_some_and(u8::is_ascii_lowercase);
            (self.starts_word(span.start) || is_hump) && joints(self.slice(span.clone())) <= allowed
        })
    }

    /// Each place where `phrase` stands, whatever its case and spacing.
    pub(crate) fn find(&self, phrase: &str) -> impl Iterator<Item = Span> + use<'_> {
        self.find_in(phrase, self.whole())
    }

    pub(crate) fn find_in(&self, phrase: &str, span: Span) -> impl Iterator<Item = Span> + use<'_> {
        self.index.find(self.text.as_bytes(), phrase, span)
    }

    /// Where the first of `phrases` that stands within `span` does.
    pub(crate) fn find_any(&self, phrases: &[&str], span: Span) -> Option<Span> {
        phrases.iter().find_map(|phrase| self.find_in(phrase, span.clone()).next())
    }

    /// As much of `span` as can be cut out of its lines without parting a secret from what marks it
    /// as one, since masking comes later. It reaches `at` in any case.
    fn excerpt(&self, span: Span, at: usize) -> &str {
        let Span { mut start, mut end } = span;
        start = self.text.floor_char_boundary(start);
        if start > self.line_at(start).span.start {
            let lead = self.slice(start..at);
            let mut words = lead.split_inclusive(' ');
            // The first word may be the end of a name, and a name is followed by its value.
            let mut skipped = words.next().map_or(0, str::len);
            let is_name = |word: &&str| {
                word.starts_with('-') || word.contains(['=', ':']) && !word.starts_with(['=', ':'])
            };
            skipped += words.take_while(|word| !is_name(word)).map(str::len).sum::<usize>();
            start += skipped;
        }
        if end < self.line_at(end.saturating_sub(1)).span.end {
            end = at + whole_words(self.slice(at..end)).len();
        }
        self.slice(start..end)
    }

    /// Cites the line that holds `at`, or the part of a long line around it.
    pub(crate) fn cite(&self, at: usize) -> Cite {
        let line = self.line_at(at);
        let fits = line.span.len() <= QUOTE_LEN;
        let start = if fits { 0 } else { at.saturating_sub(QUOTE_LEAD) }.max(line.span.start);
        let end = line.span.end.min(start + QUOTE_LEN);
        let opening = if start > line.span.start { "…" } else { "" };
        let closing = if end < line.span.end { "…" } else { "" };
        let quote = format!("{opening}{}{closing}", self.excerpt(start..end, at).trim());
        Cite { file: self.name.clone(), line: line.number, quote }
    }
}

/// Cut text without the part of a word at its end, unless that is all of it.
pub(crate) fn whole_words(cut: &str) -> &str {
    cut.rsplit_once([' ', '\n']).map_or(cut, |(whole, _)| whole)
}
