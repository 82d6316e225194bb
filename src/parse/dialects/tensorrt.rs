//! TensorRT. Its builder tries tactics that cannot fit, and says so in alarming words.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::TensorRt)
    .messages(&[
        build("Requested amount of GPU memory ({requested}) could not be allocated"),
        build("Error Code 2: OutOfMemory"),
        build("Error Code 1: Cuda Runtime (out of memory)"),
        build("Cuda Error in {name}: 2 (out of memory)"),
        build("OutOfMemory Error in…computeCosts"),
        Message::cuda("could not find any implementation for node")
            .clauses(&["for node {operator}"])
            .kind(Kind::EngineBuild)
            .phase(Phase::Compile)
            .refine(after_memory_trouble),
        Message::cuda("Can't allocate new blocks. No free blocks left")
            .kind(Kind::KvPoolFull)
            .phase(Phase::Generate),
        Message::harmless("Device memory is insufficient to use tactic"),
        Message::harmless("Skipping tactic"),
    ])
    .boilerplate(&[
        ("Try decreasing the workspace size", "()"),
        ("try increasing the workspace size", "()"),
    ]);

const fn build(template: &'static str) -> Message {
    Message::cuda(template).kind(Kind::EngineBuild).refine(unless_skipped)
}

fn unless_skipped(doc: &Doc, failure: &mut Failure) -> bool {
    let after = failure.span.end..failure.around(doc, 0, 60).end;
    if failure.near(
        doc,
        30,
        &["tactic", "builder", "building", "optimizer.cpp", "workspace", "could not be created"],
    ) {
        failure.phase = Some(Phase::Compile);
    }
    if doc.find_in("Skipping tactic", after).next().is_some() {
        failure.dismiss();
    }
    true
}

/// Alone, the message is as often about an unsupported layer.
fn after_memory_trouble(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 60, "Tactic Device request: {requested} Available: {free}");
    failure.rests_on(
        doc,
        60,
        &["out of memory", "insufficient memory", "insuficient memory", "memory is insufficient"],
    )
}
