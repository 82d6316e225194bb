use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::OnnxRuntime).messages(&[
    Message::device("Failed to allocate memory for requested buffer of size {requested:B}")
        .refine(arena),
    Message::device(
        "Available memory of {room:B} is smaller than requested bytes of {requested:B}",
    )
    .kind(Kind::CapExceeded)
    .refine(arena),
    Message::cuda("CUDA failure 2: out of memory").clauses(&["GPU={index:B}"]).refine(find_node),
    Message::host("Status Message: bad allocation").refine(find_node),
    Message::on(DeviceKind::DirectMl, "8007000E").beside(&["onnxruntime"]).refine(find_node),
]);

/// One arena serves the CPU and the GPU, and its message names neither.
fn arena(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.near(doc, 2, &["_nchwc"]) {
        failure.move_to_host();
    } else if doc
        .find_any(&["CUDAExecutionProvider", "Cuda", "onnxruntime-gpu"], doc.whole())
        .is_some()
    {
        failure.device = Some(DeviceKind::Cuda);
    } else if doc.find("CPUExecutionProvider").next().is_some() {
        failure.move_to_host();
    }
    find_node(doc, failure)
}

fn find_node(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 6, "while running {operator} node");
    failure.read_before(doc, 6, "node. Name:{name}");
    if failure.near(doc, 3, &["Exception during initialization"]) {
        failure.phase = Some(Phase::Load);
    }
    true
}
