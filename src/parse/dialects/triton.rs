//! Triton kernels that ask too much of the chip.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::new(
    Framework::Triton,
    &[
        Message::on_chip("out of resource: shared memory")
            .clauses(&["Required: {requested:B}", "Hardware limit: {limit:B}"]),
        // Threads, registers and tensor memory are not counted in bytes.
        Message::on_chip("out of resource: {name}")
            .clauses(&["Required: {wanted:B}", "Hardware limit: {fits:B}"])
            .beside(&["Hardware limit"])
            .shared(),
        Message::cuda("Triton Error [CUDA]: out of memory").kind(Kind::DriverCall),
    ],
);
