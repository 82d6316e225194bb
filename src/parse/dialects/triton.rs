//! Triton kernels that ask too much of the chip.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Triton).messages(&[
    Message::on_chip("out of resource: shared memory")
        .clauses(&[
            "Required: {requested:B} Hardware",
            "Required: {requested:B}",
            "Hardware limit: {limit:B}",
        ])
        .refine(unless_tuning),
    // Threads, registers and tensor memory are not counted in bytes.
    Message::on_chip("out of resource: {name}")
        .clauses(&["Required: {wanted:B}", "Hardware limit: {fits:B}"])
        .beside(&["Hardware limit"])
        .shared(),
    Message::cuda("Triton Error [CUDA]: out of memory").kind(Kind::DriverCall),
]);

/// An autotuner logs each configuration that does not fit, and goes on to the next.
fn unless_tuning(doc: &Doc, failure: &mut Failure) -> bool {
    let lead = failure.span.start.saturating_sub(40)..failure.span.start;
    let is_raised = doc.find_any(&["OutOfResources", "Error:"], lead).is_some();
    let is_tuning = failure.near(doc, 3, &["select_algorithm", "AUTOTUNE "]);
    if is_tuning && !is_raised || failure.near(doc, 2, &["Ignoring this choice"]) {
        failure.dismiss();
    }
    true
}
