//! How far a job had come.

use memchr::memmem::Finder;

use super::{Spans, standing, token};
use crate::read::Doc;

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
    let counted = |word: &'static str| {
        doc.find(word).filter(|span| doc.starts_word(span.start)).filter_map(move |span| {
            let after = doc.slice(span.end..span.end + 24);
            let after = after
                .strip_prefix("ation")
                .unwrap_or(after)
                .trim_start_matches([' ', ':', '=', '[', '\'', '"']);
            let count = token::number(after)
                .ok()
                .filter(|_| after.starts_with(|c: char| c.is_ascii_digit()))?
                .1
                .value() as u64;
            let is_setting =
                doc.slice(span.start.saturating_sub(1)..span.start).ends_with(['_', '-'])
                    && !doc.slice(span.start.saturating_sub(7)..span.start).ends_with("global_");
            let line =
                doc.line_at(span.start).span.start.max(span.start.saturating_sub(60))..span.start;
            let is_resumed = ["Resum", "resum", "Continuing"]
                .iter()
                .any(|word| doc.slice(line.clone()).contains(word));
            let lead = doc.slice(line).to_ascii_lowercase();
            let is_planned = lead
                .split_whitespace()
                .next_back()
                .is_some_and(|word| PLANNING.contains(&word.trim_matches(['(', '\'', '"'])));
            (!is_setting && !is_resumed && !is_planned && !standing::is_comment(doc, span.start))
                .then_some(Step {
                    at: span.start,
                    count,
                    is_epoch: word == "epoch",
                    is_last: false,
                })
        })
    };
    let all = bars(doc).chain(counted("step")).chain(counted("iter")).chain(counted("epoch"));
    let mut steps: Vec<Step> =
        all.filter(|step| !printed.contains(step.at) && !prose.contains(step.at)).collect();
    steps.sort_by_cached_key(|step| (doc.row(step.at), step.is_epoch));
    steps.dedup_by_key(|step| doc.row(step.at));
    steps
}

/// tqdm's and Keras's `411/1000 [`, and `[411/1000]`.
fn bars(doc: &Doc) -> impl Iterator<Item = Step> {
    let other_bars: Vec<Finder<'_>> = OTHER_BARS.iter().map(Finder::new).collect();
    doc.text().match_indices('/').filter_map(move |(at, _)| {
        let digits = |c: char| c.is_ascii_digit();
        let (before, after) = (doc.slice(at.saturating_sub(24)..at), doc.slice(at + 1..at + 24));
        let (lead, rest) = (before.trim_end_matches(digits), after.trim_start_matches(digits));
        let count: u64 = before[lead.len()..].parse().ok()?;
        let total: u64 = after[..after.len() - rest.len()].parse().ok()?;
        let line = doc.line_at(at).span.clone();
        let is_counter = rest.starts_with(']') && lead.trim_end().ends_with('[');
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
        ] {
            assert_eq!(count(text), None, "{text}");
        }
        assert_eq!(count("epoch = 3, loss 0.5"), Some(3));
    }
}
