//! Reads whyoom's own reports where a log holds them. What they measured and quote is kept, and
//! their advice is not.

mod json;
mod markdown;
mod text;

use std::collections::VecDeque;

use super::bar::LEVELS;
use super::gauges::OTHERS;
use super::patch::PATCH_START;
use crate::facts::Recalled;
use crate::parse::size_in_words;
use crate::read::{Log, SourceLine, strip_escapes, without_prefix};
use crate::vocab::{Framework, Limit, Measurements};

/// A report at the start of some lines.
struct Found {
    /// How many lines it has.
    len: usize,
    /// What takes their place.
    quoted: Vec<SourceLine>,
    recalled: Vec<Recalled>,
}

/// Takes each report out of `log`.
pub(crate) fn read_back(log: &mut Log) -> Vec<Recalled> {
    let mut unread = VecDeque::from(std::mem::take(&mut log.lines));
    let (mut recalled, mut above, mut rows_above) = (Vec::new(), String::new(), 0);
    while !unread.is_empty() {
        let rest = unread.make_contiguous();
        let Some(found) =
            [markdown::read, json::read, patch, text::read].iter().find_map(|read| read(rest))
        else {
            log.lines.extend(unread.pop_front());
            continue;
        };
        unread.drain(..found.len);
        recalled.extend(found.recalled);
        // The log itself tells more than its quote, such as whether the job went on.
        if !found.quoted.is_empty() {
            above.extend(
                log.lines[rows_above..]
                    .iter()
                    .map(|line| letters(&plain(line)).collect::<String>()),
            );
            if !found
                .quoted
                .iter()
                .flat_map(ends_of_message)
                .any(|end| !end.is_empty() && above.contains(&end))
            {
                log.lines.extend(found.quoted);
            }
            rows_above = log.lines.len();
        }
    }
    recalled
}

/// A patch has nothing but advice.
fn patch(lines: &[SourceLine]) -> Option<Found> {
    lines[0].text.starts_with(PATCH_START).then_some(())?;
    let own =
        lines.iter().take_while(|line| line.text.starts_with(['#', '-', '+', '@', ' ', '\\']));
    Some(Found { len: own.count(), quoted: Vec::new(), recalled: Vec::new() })
}

/// Enough of a quoted message to know it again, though one end may have been masked.
fn ends_of_message(line: &SourceLine) -> Vec<String> {
    const LEN: usize = 72;
    let text = plain(line);
    if text.starts_with([' ', '|']) || text.starts_with("Traceback") {
        return Vec::new();
    }
    let text: Vec<char> = letters(&text).collect();
    vec![text.iter().take(LEN).collect(), text[text.len().saturating_sub(LEN)..].iter().collect()]
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric())
}

/// The line as it was written, before colours and a logger's prefix.
fn plain(line: &SourceLine) -> String {
    without_prefix(&strip_escapes(&line.text)).trim_end().to_owned()
}

/// The measurements in a report's own words, in either language. `text` starts at the sparkline.
fn measured(headline: &str, text: &str, limit: Option<u64>) -> Option<Measurements> {
    let (sparkline, text) = text.trim_start().split_once(' ')?;
    let levels: Vec<usize> = sparkline
        .chars()
        .map(|cell| LEVELS.iter().position(|&level| level == cell))
        .collect::<Option<_>>()?;
    let words = text.split_whitespace().collect::<String>();
    let is_named = |kind: &Limit| {
        [kind.name().en, kind.name().zh].iter().any(|name| words.contains(&name.replace(' ', "")))
    };
    let kind = Limit::ALL.into_iter().find(is_named)?;
    let mut sizes = sizes(text);
    let (peak, limit) = (sizes.next()?, sizes.next().or(limit)?);
    let seconds = text
        .trim_start()
        .split_once(" s")
        .and_then(|(seconds, _)| seconds.parse::<f64>().ok())
        .filter(|seconds| seconds.is_finite());

    // A cell is an eighth of the limit tall, and only the highest is known exactly.
    let top = levels.iter().max()?;
    let sample = |(nth, level): (usize, &usize)| {
        let bytes = if level == top {
            peak
        } else {
            (limit / 16).saturating_mul(2 * *level as u64 + 1).min(peak)
        };
        (seconds.unwrap_or(0.0) * (nth + 1) as f64 / levels.len() as f64, bytes)
    };
    let samples = levels.iter().enumerate().map(sample).collect();
    let was_kernel = headline.contains(Framework::Linux.title());
    let is_foreseen = headline.contains("bout to run") || headline.contains("即将");
    Some(Measurements {
        samples,
        limit: Some((kind, limit)),
        others: (kind == Limit::Device).then(|| stated_others(text).unwrap_or(0)),
        failed: !is_foreseen,
        killed: was_kernel
            || headline.contains("illed, perhaps")
            || headline.contains("进程被杀死"),
        kernel_killed: was_kernel.then_some(true),
        ..Measurements::default()
    })
}

fn stated_others(text: &str) -> Option<u64> {
    let (_, rest) = text.split_once(OTHERS.en).or(text.split_once(OTHERS.zh))?;
    sizes(rest).next()
}

/// The rate in "measured memory rose steadily, by 3 MiB a second".
fn stated_growth(report: &str) -> Option<u64> {
    let (_, rest) =
        report.split_once("measured memory rose").or(report.split_once("实测内存稳定上升"))?;
    sizes(rest).next()
}

fn sizes(text: &str) -> impl Iterator<Item = u64> {
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .filter(|word| !word.is_empty());
    let pairs = words.clone().zip(words.skip(1)).filter(|(_, unit)| unit.ends_with('B'));
    pairs.filter_map(|(figure, unit)| size_in_words(&format!("{figure} {unit}"), 1))
}
