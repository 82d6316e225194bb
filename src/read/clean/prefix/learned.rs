//! Finds a prefix that no list has, by its repetition.

use std::collections::BTreeMap;

const MAX_LEN: usize = 100;

/// Enough lines to judge a log by.
const SAMPLE: usize = 2000;

/// A prefix with each number replaced by `0`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape(String);

impl Shape {
    fn of(text: &str) -> Self {
        let mut shape = String::with_capacity(text.len());
        for c in text.trim().chars() {
            let c = if c.is_ascii_digit() { '0' } else { c };
            if !(matches!(c, '0' | ' ') && shape.ends_with(c)) {
                shape.push(c);
            }
        }
        Self(shape)
    }

    /// How much of the start of `line` has this shape, counting one space after it.
    pub(super) fn matched_len(&self, line: &str) -> Option<usize> {
        let mut rest = line.trim_start();
        for expected in self.0.chars() {
            let after = match expected {
                '0' => rest.trim_start_matches(|c: char| c.is_ascii_digit()),
                ' ' => rest.trim_start(),
                _ => rest.strip_prefix(expected)?,
            };
            if after.len() == rest.len() {
                return None;
            }
            rest = after;
        }
        Some(line.len() - rest.strip_prefix(' ').unwrap_or(rest).len())
    }

    /// One number in a prefix tells processes apart; several are a time.
    pub(super) fn names_a_writer(&self) -> bool {
        self.0.matches('0').count() == 1
    }
}

/// What repeats in front of a traceback's frames, or in front of nearly every line.
pub(super) fn repeated_prefix<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<Shape> {
    let frames = ["  File \"", "Traceback (most recent"].map(memchr::memmem::Finder::new);
    let before_frames = lines.clone().filter_map(|line| {
        let at = frames.iter().find_map(|frame| frame.find(line.as_bytes()))?;
        let is_prefix = at <= MAX_LEN && line[..at].contains(|c: char| !" ^~─╭-".contains(c));
        is_prefix.then(|| Shape::of(&line[..at]))
    });
    let sample: Vec<&str> = lines.clone().take(SAMPLE).collect();
    let frame_prefix = commonest(before_frames).filter(|(shape, count)| {
        // A prefix also stands before source lines and the message, which a glued line does not.
        *count >= 2 && lines.filter(|line| shape.matched_len(line).is_some()).count() > *count
    });
    let common_prefix = || {
        commonest(sample.iter().filter_map(|line| delimited_opening(line)))
            .filter(|&(_, count)| count >= 3 && count * 10 >= sample.len() * 9)
    };
    frame_prefix.or_else(common_prefix).map(|(shape, _)| shape)
}

/// The first word of a line, if it ends as a prefix does.
fn delimited_opening(line: &str) -> Option<Shape> {
    let word = line.split_whitespace().next()?;
    let delimited = word.ends_with([':', ']', ')', '|', '>', '#']) && !word.ends_with("Error:");
    (delimited && word.len() <= MAX_LEN && !word.contains('%')).then(|| Shape::of(word))
}

fn commonest(shapes: impl Iterator<Item = Shape>) -> Option<(Shape, usize)> {
    let mut counts = BTreeMap::new();
    shapes.for_each(|shape| *counts.entry(shape).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count)
}
