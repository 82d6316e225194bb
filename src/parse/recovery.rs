//! Tells a failure that the job caught and survived from one that ended it.

use super::frame::exception_start;
use super::{Failure, Runs, Spans, Step};
use crate::read::Doc;
use crate::vocab::{Kind, Status};

const RETRYING: &[&str] = &[
    "retrying",
    "will retry",
    "trying again",
    "skipping",
    "skipped batch",
    "skip this",
    "skip batch",
    "reducing batch",
    "halving",
    "falling back",
    "attempting to recover",
    "trying batch size",
    "重试",
    "跳过",
];

const SUCCEEDED: &[&str] = &[
    "succeeded",
    "success",
    "finished",
    "complete",
    "done",
    "saved",
    "loaded",
    "listening",
    "完成",
];

/// Unlike a wrapper script's "done", these are printed only by a job that did its work.
pub(super) const FINISHED: &[&str] =
    &["epochs completed", "Training complete", "Training finished", "AutoBatch: Using batch"];

/// How a log's last lines say that its job is over.
const CLOSING: &[&str] = &["done", "complete", "finished", "train_runtime", "完成", "结束"];
const CLOSING_LINES: usize = 6;

/// Whether a log ends as that of a job that did its work.
pub(crate) fn has_finished(doc: &Doc, steps: &[Step]) -> bool {
    let last = steps.iter().rfind(|step| !step.is_epoch);
    let ending = doc.around(doc.text().len(), CLOSING_LINES, 0);
    // Before any step, it is only some part of the start that is done.
    let closes = |word: &&str| {
        let mut places = doc.find_words_in(word, ending.clone());
        places.any(|span| {
            steps
                .last()
                .map_or(doc.row(span.start) + 1 == doc.lines().len(), |step| step.at < span.start)
        })
    };
    last.is_some_and(|step| step.is_last)
        || CLOSING.iter().any(closes)
        || doc.find_any(FINISHED, doc.whole()).is_some()
}

pub(super) fn mark(
    doc: &Doc,
    steps: &[Step],
    runs: &Runs,
    advice: &Spans,
    failures: &mut Vec<Failure>,
) {
    let starts: Vec<usize> = failures.iter().map(|failure| failure.span.start).collect();
    for failure in failures.iter_mut() {
        let line_end = doc.line_at(failure.span.end.saturating_sub(1)).span.end;
        let run_end = runs.launch_after(line_end).unwrap_or(doc.text().len());
        let later_steps = &steps[steps.partition_point(|step| step.at < line_end)
            ..steps.partition_point(|step| step.at < run_end)];
        let has_advanced = later_steps
            .first()
            .zip(later_steps.last())
            .is_some_and(|(first, last)| first.count != last.count);

        let has_gone_on = has_advanced || doc.find_any(FINISHED, line_end..run_end).is_some();
        if failure.kind.is_kill() {
            if failure.kind == Kind::Kill && has_gone_on {
                failure.dismiss();
            }
            continue;
        }

        let nearby = failure.around(doc, 1, 3);
        let retries =
            RETRYING.iter().flat_map(|word| doc.find_in(word, nearby.clone())).find(|span| {
                let line = doc.slice(doc.line_at(span.start).span.clone());
                let is_reporter =
                    line.starts_with("I ") || line.contains(" I ") || line.contains('我');
                !advice.contains(span.start) && !is_reporter
            });
        let went_on = |retry: std::ops::Range<usize>| {
            let rest = retry.end.max(line_end)..run_end;
            !later_steps.is_empty()
                || starts.iter().any(|at| rest.contains(at) && doc.row(*at) > doc.row(retry.start))
                || doc.find_any(SUCCEEDED, rest).is_some()
        };
        // Steps after an uncaught exception are standard output that was saved after standard
        // error.
        let was_caught =
            failure.frames.iter().all(|frame| frame.path.is_empty()) && !is_raised(doc, failure);
        if retries.is_some_and(went_on) || was_caught && has_gone_on {
            failure.status = Status::Recovered;
        }
    }
    failures.retain(|failure| failure.message.status.is_some());
}

/// Whether the line is as Python prints an exception that nothing caught.
fn is_raised(doc: &Doc, failure: &Failure) -> bool {
    exception_start(doc.slice(doc.line_at(failure.span.start).span.clone())) == Some(0)
}
