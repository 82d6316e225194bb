use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Cupy).messages(&[
    Message::cuda("Out of memory allocating {requested} (allocated so far")
        .clauses(&["so far: {allocated}", "limit set to: {limit}"]),
    Message::cuda("out of memory to allocate {requested}").clauses(&["(total {reserved}"]),
    Message::cuda("cupy.cuda.memory.OutOfMemoryError")
        .clauses(&["allocating {requested}"])
        .shared(),
    Message::cuda("CUDARuntimeError: cudaErrorMemoryAllocation").kind(Kind::DriverCall),
]);
