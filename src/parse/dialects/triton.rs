//! Triton kernels that ask too much of the chip.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::new(
    Framework::Triton,
    &[
        Message::on_chip("out of resource: shared memory")
            .clauses(&["Required: {requested:B}", "Hardware limit: {limit:B}"])
            .refine(unless_tuning),
        // Threads, registers and tensor memory are not counted in bytes.
        Message::on_chip("out of resource: {name}")
            .clauses(&["Required: {wanted:B}", "Hardware limit: {fits:B}"])
            .beside(&["Hardware limit"])
            .shared(),
        Message::cuda("Triton Error [CUDA]: out of memory").kind(Kind::DriverCall),
    ],
);

/// An autotuner logs each configuration that does not fit, and goes on to the next.
fn unless_tuning(doc: &Doc, failure: &mut Failure) -> bool {
    let is_raised = failure.near(doc, 0, &["OutOfResources", "Error:", "No valid triton configs"]);
    let is_logged = !doc.line_at(failure.span.start).prefix.is_empty();
    if is_logged && !is_raised || failure.near(doc, 2, &["Ignoring this choice"]) {
        failure.dismiss();
    }
    true
}
