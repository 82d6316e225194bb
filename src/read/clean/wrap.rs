//! Rejoins lines that a terminal cut at its width, inside words and numbers.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::read::log::SourceLine;

const TERMINAL_WIDTHS: RangeInclusive<usize> = 40..=320;

/// How much of a line's start is compared to tell records from pieces of one long line.
const OPENING: usize = 8;

pub(super) fn rejoin(lines: Vec<SourceLine>) -> Vec<SourceLine> {
    let Some(width) = terminal_width(&lines) else { return lines };
    let mut joined: Vec<SourceLine> = Vec::with_capacity(lines.len());
    let mut last_was_cut = false;
    for line in lines {
        let is_cut = is_full(&line.text, width);
        match joined.last_mut() {
            Some(last) if last_was_cut && continues(last, &line) && !opens_error(&line.text) => {
                last.text.push_str(&line.text)
            }
            _ => joined.push(line),
        }
        last_was_cut = is_cut;
    }
    joined
}

/// The width at which lines pile up, with next to none beyond it.
fn terminal_width(lines: &[SourceLine]) -> Option<usize> {
    let mut counts = [0usize; *TERMINAL_WIDTHS.end() + 2];
    for line in lines {
        counts[line.text.chars().count().min(counts.len() - 1)] += 1;
    }
    // The reporter's own sentences around a paste are not wrapped, so a few may be longer.
    let piles_up = |width: usize| {
        counts[width] >= 2 && counts[width] > 3 * counts[width + 1..].iter().sum::<usize>()
    };
    let width = TERMINAL_WIDTHS.rev().find(|&width| piles_up(width))?;
    let cuts = || {
        lines
            .windows(2)
            .filter(|pair| is_full(&pair[0].text, width) && continues(&pair[0], &pair[1]))
    };
    // Records of one format are equally long too, but they all end alike.
    let endings: HashSet<String> =
        cuts().map(|pair| shape(pair[0].text.chars().rev()).collect()).collect();
    let inside_word = |pair: &[SourceLine]| {
        !pair[0].text.ends_with(' ') && !pair[1].text.starts_with(|c: char| c.is_uppercase())
    };
    (endings.len() >= 2 && cuts().any(inside_word)).then_some(width)
}

/// Boxes, rules, tables and progress bars fill the width without having been cut.
fn is_full(line: &str, width: usize) -> bool {
    const DRAWN: [&str; 10] = ["│", "╮", "╯", " |", "-+", "==", "--", "/s]", "/it]", "^^"];
    line.len() >= width
        && line.chars().count() == width
        && !DRAWN.iter().any(|ending| line.ends_with(ending))
        && line.split("   ").filter(|cell| !cell.is_empty()).count() < 3
}

fn continues(line: &SourceLine, next: &SourceLine) -> bool {
    let opens_anew = ["  File \"", "Traceback ("].iter().any(|start| next.text.starts_with(start));
    let same_opening = shape(line.text.chars()).eq(shape(next.text.chars()));
    !(next.follows_gap || next.number == line.number || opens_anew || same_opening)
}

/// The line above an error may be as long as a cut one by chance, and must not swallow it.
fn opens_error(line: &str) -> bool {
    let class = line.split([':', ' ']).next().unwrap_or_default();
    class == "Killed"
        || ["Error", "Exception"]
            .iter()
            .any(|end| class.strip_suffix(end).is_some_and(|kind| kind.len() > 4))
}

fn shape(chars: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    chars.take(OPENING).map(|c| if c.is_ascii_digit() { '0' } else { c })
}
