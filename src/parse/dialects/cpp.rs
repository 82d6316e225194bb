//! C++ programs and their compilers.

use super::prelude::*;
use crate::vocab::Resource;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Cpp).messages(&[
    Message::host("std::bad_alloc").shared().refine(find_device),
    Message::host("bad allocation").shared(),
    compiler("Killed signal terminated program"),
    compiler("Killed (program"),
    compiler("已杀死 (program"),
    compiler("已杀死 signal terminated program"),
    compiler("ld terminated with signal 9"),
    Message::host("virtual memory exhausted").phase(Phase::Compile),
    Message::host("out of memory allocating {requested} after a total of {allocated}")
        .phase(Phase::Compile),
]);

const fn compiler(template: &'static str) -> Message {
    Message::host(template).kind(Kind::CompilerKill).phase(Phase::Compile)
}

/// Thrust throws the same exception for the device.
fn find_device(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.near(doc, 1, &["cudaError", "thrust", "CUDA error"]) {
        failure.resource = Resource::Device;
        failure.device = Some(DeviceKind::Cuda);
    }
    true
}
