//! NCCL's communicator buffers.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Nccl).messages(&[
    buffer("Cuda failure 'out of memory'"),
    buffer("Cuda failure 2 'out of memory'"),
    // Other programs fail "to cudaMalloc", which is searched as the same words.
    buffer("Failed to CUDA malloc {requested}").beside(&["NCCL", "alloc.h"]),
    buffer("Failed to CUDA calloc {requested}"),
    buffer("Failed to CUDA calloc async {requested}"),
    Message::host("Failed to CUDA host alloc {requested}").kind(Kind::Pinned),
    Message::host("Failed to malloc {requested}").beside(&["NCCL"]),
    Message::shm("Error while creating shared memory segment")
        .clauses(&["(size {requested:B}"])
        .phase(Phase::Init),
    Message::shm("failed to extend /dev/shm").clauses(&["to {requested}"]).phase(Phase::Init),
    Message::shm("Call to posix_fallocate failed").beside(&["No space left"]).phase(Phase::Init),
]);

const fn buffer(template: &'static str) -> Message {
    Message::cuda(template).kind(Kind::Library)
}
