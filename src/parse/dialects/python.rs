//! Python itself, and the errors of the operating system that it passes on.

use super::prelude::*;
use crate::parse::machine::address_limit;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Python)
    .messages(&[
        Message::host("MemoryError").shared().refine(is_class_name),
        Message::host("C error: out of memory"),
        Message::host("[Errno 12]"),
        Message::shm("No space left on device").shared().refine(in_shared_memory),
        // The text is translated, so only the number identifies it.
        commit_limit("[WinError 1455]"),
        commit_limit("(os error 1455)"),
        commit_limit("The paging file is too small").shared(),
        commit_limit("页面文件太小").shared(),
        Message::host("failed to map segment from shared object")
            .kind(Kind::Mapping)
            .refine(under_a_limit),
        Message::host("exit codes of the workers are…SIGKILL").kind(Kind::WorkerKill).suspected(),
    ])
    .boilerplate(&[
        ("This could be caused by a segmentation fault", "kill the worker"),
        ("This can be caused by a too short worker timeout", "memory leak"),
    ]);

const fn commit_limit(template: &'static str) -> Message {
    Message::host(template).kind(Kind::CommitLimit)
}

/// As opposed to the words "memory error".
fn is_class_name(doc: &Doc, failure: &mut Failure) -> bool {
    doc.slice(failure.span.clone()) == "MemoryError"
}

/// Without a limit on address space, the usual reason is a `noexec` mount.
fn under_a_limit(doc: &Doc, failure: &mut Failure) -> bool {
    let limit = address_limit(doc).map(|(.., span)| span);
    failure.context.extend(limit.clone());
    limit.is_some() || failure.near(doc, 0, &["Cannot allocate memory"])
}

/// A full disk has the same words.
fn in_shared_memory(doc: &Doc, failure: &mut Failure) -> bool {
    failure.rests_on(
        doc,
        4,
        &["/dev/shm", "SemLock", "shared_memory", "posix_fallocate", "ShmPool"],
    )
}
