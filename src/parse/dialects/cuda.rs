//! CUDA's own error names, from a program that no other dialect knows.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Cuda).messages(&[
    error("CUDA_ERROR_OUT_OF_MEMORY"),
    error("cudaErrorMemoryAllocation"),
    error("CUresult error: 2 (out of memory)"),
    // An engine that slept could not take its memory back.
    Message::cuda("torch_memory_saver…CUresult error: 2 (out of memory)").kind(Kind::Pool),
    error("cudaMalloc failed").beside(&["out of memory"]),
    error("failed to cudaMalloc {requested}").beside(&["out of memory"]).kind(Kind::Library),
    error("parallel_for failed: out of memory"),
    // Those of bitsandbytes and Faiss.
    error("Error out of memory at line"),
    error("alloc fail type…dev {index:B} space Device…size {requested}").beside(&["out of memory"]),
    error("CUBLAS_STATUS_ALLOC_FAILED").kind(Kind::Library),
    error("CUDNN_STATUS_ALLOC_FAILED").kind(Kind::Library),
    error("CUFFT_ALLOC_FAILED").kind(Kind::Library),
    // Usually a block needs more registers than there are, but wrong arguments give this too.
    Message::on_chip("too many resources requested for launch").suspected().shared(),
    Message::on_chip("CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES").suspected().shared(),
    Message::on(DeviceKind::Hip, "hipErrorOutOfMemory").shared(),
]);

const fn error(template: &'static str) -> Message {
    Message::cuda(template).shared().refine(find_tensorflow)
}

/// TensorFlow passes these names on as they are.
fn find_tensorflow(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.rests_on(doc, 20, &["tensorflow"]) {
        failure.framework = Framework::TensorFlow;
    }
    true
}
