//! PyTorch's failures in RAM and in /dev/shm.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::PyTorch)
    .messages(&[
        Message::host("DefaultCPUAllocator: can't allocate memory").clauses(REQUEST),
        Message::host("DefaultCPUAllocator: not enough memory")
            .clauses(REQUEST)
            .refine(drop_rounded_zero),
        Message::host("Torch: not enough memory").clauses(REQUEST).refine(drop_rounded_zero),
        Message::host("you tried to allocate {requested}").shared().refine(drop_rounded_zero),
        Message::host("DefaultCPUAllocator:")
            .beside(&["内存"])
            .clauses(&["分配 {requested}", "分配了 {requested}"]),
        Message::host("posix_memalign(&data, gAlignment, nbytes) == 0"),
        Message::host("unable to mmap {requested}")
            .beside(&["Cannot allocate memory"])
            .kind(Kind::Mapping),
        Message::host("unable to mmap memory: you tried to mmap {requested}")
            .kind(Kind::Mapping)
            .refine(drop_rounded_zero),
        Message::host("Couldn't open shared file mapping")
            .beside(&["1455"])
            .kind(Kind::CommitLimit)
            .phase(Phase::Data),
        Message::shm("unable to write to file </torch_").phase(Phase::Data),
        Message::shm("unable to allocate shared memory(shm)").phase(Phase::Data),
        Message::shm("Unexpected bus error encountered in worker").phase(Phase::Data),
        Message::shm("is killed by signal: Bus error").kind(Kind::WorkerFault).phase(Phase::Data),
        Message::host("is killed by signal: Killed")
            .kind(Kind::WorkerKill)
            .phase(Phase::Data)
            .suspected(),
        Message::host("Storage size calculation overflowed")
            .clauses(&["sizes={shape}"])
            .kind(Kind::Overflow),
        Message::host("numel: integer multiplication overflow").kind(Kind::Overflow),
    ])
    .boilerplate(&[
        ("This might be caused by insufficient shared memory", "shm"),
        ("It is possible that dataloader's workers", "memory limit"),
    ]);

const REQUEST: &[&str] = &["tried to allocate {requested}", "tried to reallocate {requested}"];

/// Old releases round down to whole gigabytes, so their `0GB` states nothing.
fn drop_rounded_zero(_: &Doc, failure: &mut Failure) -> bool {
    if failure.figures.bytes(Field::Requested) == Some(0) {
        failure.figures.take(Field::Requested);
    }
    true
}
