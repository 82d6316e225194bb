//! How far a job had come.

use memchr::memmem::Finder;

use super::{Spans, standing, token};
use crate::read::{Doc, Span};

/// Bars that count something other than the job's own steps, or have no rate since none has run.
const OTHER_BARS: &[&str] = &[
    "?it/s",
    "load",
    "read",
    "nvcc",
    "c++",
    "building",
    "fetch",
    "map",
    "token",
    "generating",
    "extract",
    "resolv",
    "captur",
    "scan",
    "cach",
    "b/s",
];

/// After one of these, a number of steps or epochs is a plan or a rate.
#[rustfmt::skip]
const PLANNING: &[&str] = &["per", "each", "every", "num", "max", "maximum", "min", "total",
    "warmup", "accumulation", "save", "logging", "decay", "target", "until"];

/// A large log is sampled for steps, but may name its epoch just once.
pub(super) const TRIGGERS: &[&str] = &["epoch"];

/// A line that shows work done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) at: usize,
    /// The count of steps, or of epochs where the line has no other.
    pub(crate) count: u64,
    pub(crate) is_epoch: bool,
    /// It is the last of its bar, so what follows is other work.
    pub(crate) is_last: bool,
}

/// At most one for each line, in the order of the log.
pub(super) fn steps(doc: &Doc, printed: &Spans, prose: &Spans) -> Vec<Step> {
    let counted = ["step", "iter", "episode", "epoch"].into_iter().flat_map(|unit| {
        doc.find(unit).filter_map(move |span| {
            let count = count_after(doc, &span).filter(|_| counts_work(doc, &span))?;
            Some(Step { at: span.start, count, is_epoch: unit == "epoch", is_last: false })
        })
    });
    let all = bars(doc).chain(counted);
    let mut steps: Vec<Step> =
        all.filter(|step| !printed.contains(step.at) && !prose.contains(step.at)).collect();
    steps.sort_by_cached_key(|step| (doc.row(step.at), step.is_epoch));
    steps.dedup_by_key(|step| doc.row(step.at));
    steps
}

fn count_after(doc: &Doc, unit: &Span) -> Option<u64> {
    let after = doc.slice(unit.end..unit.end + 24);
    let after = after
        .strip_prefix("ation")
        .unwrap_or(after)
        .trim_start_matches([' ', ':', '=', '[', '\'', '"']);
    let is_count = doc.starts_word(unit.start) && after.starts_with(|c: char| c.is_ascii_digit());
    Some(token::number(after).ok().filter(|_| is_count)?.1.value() as u64)
}

/// As opposed to a setting, a plan, a checkpoint's name or the place where a job resumes.
fn counts_work(doc: &Doc, unit: &Span) -> bool {
    let lead = doc
        .slice(doc.line_at(unit.start).span.start.max(unit.start.saturating_sub(160))..unit.start)
        .to_ascii_lowercase();
    let rest = doc.slice(unit.end..unit.end + 60).split([' ', '\n']).next().unwrap_or_default();
    let word_before =
        lead.split_whitespace().next_back().unwrap_or_default().trim_matches(['(', '\'', '"']);
    let is_in_name = lead.ends_with(['_', '-', '@']) && !lead.ends_with("global_")
        || [".ckpt", ".pt", ".safetensors"].iter().any(|file| rest.contains(file));
    let is_resumed = ["resum", "continuing", "loaded"].iter().any(|word| lead.contains(word));
    !is_in_name
        && !is_resumed
        && !PLANNING.contains(&word_before)
        && !standing::is_comment(doc, unit.start)
}

/// tqdm's and Keras's `411/1000 [`, `[411/1000]`, and `batch 411/1000`.
fn bars(doc: &Doc) -> impl Iterator<Item = Step> {
    let other_bars: Vec<Finder<'_>> = OTHER_BARS.iter().map(Finder::new).collect();
    doc.text().match_indices('/').filter_map(move |(at, _)| {
        let digits = |c: char| c.is_ascii_digit();
        let (before, after) = (doc.slice(at.saturating_sub(24)..at), doc.slice(at + 1..at + 24));
        let (lead, rest) = (before.trim_end_matches(digits), after.trim_start_matches(digits));
        let count: u64 = before[lead.len()..].parse().ok()?;
        let total: u64 = after[..after.len() - rest.len()].parse().ok()?;
        let line = doc.line_at(at).span.clone();
        let is_counter = rest.starts_with(']') && lead.trim_end().ends_with('[')
            || ["batch ", "frame "].iter().any(|unit| lead.to_ascii_lowercase().ends_with(unit));
        let label = doc.slice(line.start.max(at.saturating_sub(200))..line.end.min(at + 40));
        let label = label.to_ascii_lowercase().replace("dataloader", "");
        let is_work = (rest.starts_with(" [") || is_counter)
            && other_bars.iter().all(|word| word.find(label.as_bytes()).is_none());
        is_work.then_some(Step { at, count, is_epoch: false, is_last: count == total })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::doc_of;

    #[test]
    fn a_plan_is_no_progress() {
        let count = |text| {
            steps(&doc_of(text), &Spans::new([]), &Spans::new([])).first().map(|step| step.count)
        };
        for text in [
            "Num update steps per epoch = 2,500",
            "Max epoch: 300",
            "save every step 500",
            "total iter: 9000",
            "--ckpt runs/epoch=9-step=500.ckpt",
        ] {
            assert_eq!(count(text), None, "{text}");
        }
        assert_eq!(count("epoch = 3, loss 0.5"), Some(3));
    }
}
