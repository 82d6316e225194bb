//! RAPIDS and its allocator, RMM. They report the device as `MemoryError` and `bad_alloc`.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Rapids).messages(&[
    rmm("bad_alloc: out_of_memory"),
    rmm("out_of_memory: CUDA error").shared(),
    rmm("bad_alloc: CUDA error at"),
    rmm("rmm::out_of_memory").shared(),
    rmm("RMM_ERROR_OUT_OF_MEMORY"),
    rmm("Maximum pool size exceeded").refine(pool),
    rmm("Exceeded memory limit (failed to allocate").kind(Kind::CapExceeded),
]);

const fn rmm(template: &'static str) -> Message {
    Message::cuda(template).clauses(&[
        "failed to allocate {requested}",
        "Attempted to allocate: {requested:B}",
        "current/max/try size = {reserved:B}, {limit:B}, {requested:B}",
    ])
}

/// The pool also reports a full device as its own maximum.
fn pool(doc: &Doc, failure: &mut Failure) -> bool {
    if !failure.near(doc, 1, &["cudaErrorMemoryAllocation"]) {
        failure.kind = Kind::CapExceeded;
    }
    true
}
