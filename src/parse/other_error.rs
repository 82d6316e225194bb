//! What a log shows when it shows no failure of memory.

use super::frame::exception_start;
use crate::read::Doc;
use crate::vocab::Cite;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OtherError {
    /// A launcher or engine reports that a child failed.
    Launcher,
    /// A worker or a notebook's kernel is gone, for a reason that is not given.
    DeadProcess,
    /// Ranks gave up waiting for one of them.
    Timeout,
    /// A scheduler ended the job when its time was up.
    TimeLimit,
    /// An exception that speaks of memory, and not of a lack of it.
    OnMemory,
    /// An exception about something else.
    Unrelated,
    /// Someone says that memory ran out, without the error.
    Hearsay,
}

const WRAPPERS: &[(OtherError, &[&str])] = &[
    (OtherError::TimeLimit, &["DUE TO TIME LIMIT", "job killed: walltime", "TERM_RUNLIMIT"]),
    (
        OtherError::Launcher,
        &[
            "ChildFailedError",
            "Engine core initialization failed",
            "EngineDeadError",
            "exits with return code",
            "returned non-zero exit status",
            "runner process has terminated",
            "ProcessExitedException",
        ],
    ),
    (
        OtherError::DeadProcess,
        &[
            "exited unexpectedly",
            "died unexpectedly",
            "BrokenProcessPool",
            "kernel appears to have died",
            "Kernel died",
            "KernelRestarter",
            "TerminatedWorkerError",
            "has unexpectedly stopped",
            "has abruptly died",
            "KilledWorker",
            "The Kernel crashed",
        ],
    ),
    (OtherError::Timeout, &["collective operation timeout", "NCCL timeout"]),
];

/// The log's own first error, if it has one that is not a wrapper's; else the wrapper's.
pub(crate) fn other_error(doc: &Doc) -> Option<(OtherError, Cite)> {
    let wrapper_in = |span: &std::ops::Range<usize>| {
        WRAPPERS
            .iter()
            .find_map(|&(kind, phrases)| Some((kind, doc.find_any(phrases, span.clone())?.start)))
    };
    let errors = doc.find("Error:").take(200).map(|span| doc.line_at(span.start).span.clone());
    let mut own = errors.filter(|line| {
        exception_start(doc.slice(line.clone())) == Some(0) && wrapper_in(line).is_none()
    });
    let unrelated = own.next().map(|line| {
        match doc.find_any(
            &["memory", "alloc", "VRAM", "RESOURCE_EXHAUSTED", "内存", "显存"],
            line.clone(),
        ) {
            Some(_) => (OtherError::OnMemory, line.start),
            None => (OtherError::Unrelated, line.start),
        }
    });
    let hearsay = || {
        let words = doc.find_any(&["out of memory", "显存", "内存不足", "OOM error"], doc.whole());
        words.filter(|_| doc.lines().len() <= 10).map(|span| (OtherError::Hearsay, span.start))
    };
    let (kind, at) = unrelated.or_else(|| wrapper_in(&doc.whole())).or_else(hearsay)?;
    Some((kind, doc.cite(at)))
}
