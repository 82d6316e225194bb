//! Failures under PyTorch but outside its allocators: the driver, NVIDIA's libraries, toolkits.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::PyTorch)
    .messages(&[
        driver(DeviceKind::Cuda, "CUDA error: out of memory"),
        driver(DeviceKind::Cuda, "CUDA 错误:内存不足"),
        driver(DeviceKind::Cuda, "CUDA driver error: out of memory"),
        driver(DeviceKind::Hip, "HIP error: out of memory"),
        Message::cuda("cuda runtime error (2) : out of memory").refine(find_pinning),
        Message::cuda("THCudaCheck FAIL…error=2 :").refine(find_pinning),
        Message::cuda("Unexpected error from cudaGetDeviceCount()…Error 2: out of memory")
            .kind(Kind::DeviceQuery)
            .phase(Phase::Init),
        library("CUDA error: CUBLAS_STATUS_ALLOC_FAILED"),
        library("cublas runtime error : resource allocation failed"),
        library("cuDNN error: CUDNN_STATUS_ALLOC_FAILED"),
        library("CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED"),
        library("Not enough memory for workspace"),
        library("cuFFT error: CUFFT_ALLOC_FAILED"),
        library("cusolver error: CUSOLVER_STATUS_ALLOC_FAILED"),
        library("CUDA error: CUSPARSE_STATUS_ALLOC_FAILED"),
        library("CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate").suspected(),
        library("Unable to find a valid cuDNN algorithm to run convolution").suspected(),
        library("was unable to find an engine to execute this computation").suspected(),
        Message::host("CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED"),
        // Ultralytics names the device's type, halves the batch and starts again.
        Message::cuda("CUDA out of memory with batch=").recovered(),
        Message::cuda("CUDA backend memory error with batch=").recovered(),
        Message::on(DeviceKind::Mps, "MPS out of memory with batch=").recovered(),
        Message::on(DeviceKind::Xpu, "XPU out of memory with batch=").recovered(),
        Message::on(DeviceKind::Npu, "NPU out of memory with batch=").recovered(),
        Message::device("Not enough memory for the cache: {room} are available")
            .clauses(&["already needs {requested}"])
            .kind(Kind::KvPoolFull)
            .phase(Phase::Init),
        Message::cuda("CUDA out of memory in TaskAlignedAssigner").recovered(),
        Message::harmless("Ran out of memory when regular VAE"),
        Message::device("Got an OOM, unloading all loaded models").wrapper(),
        Message::device("Not enough memory, use lower resolution")
            .clauses(&["Need: {requested}", "Have: {free}"])
            .kind(Kind::AttentionEstimate),
        Message::device("No executable batch size found, reached zero")
            .kind(Kind::NoBatchFits)
            .wrapper(),
        spill("Some modules are dispatched on the CPU or the disk"),
        spill("with a device_map that contains a CPU or disk device"),
        spill("`device_map` had weights offloaded to the disk"),
        spill("You are trying to offload the whole model to the disk"),
        spill("We need an `offload_dir` to dispatch this model"),
        Message::cuda("No or negligible GPU memory available for fused cross entropy")
            .phase(Phase::Loss),
        Message::on(DeviceKind::Npu, "Failed to apply for memory").kind(Kind::DriverCall).shared(),
    ])
    .boilerplate(&[
        ("TIPS: If the workflow worked before", "large number"),
        ("Lower `max_batch_tokens` or", "max_memory_percent"),
        ("This error means you ran out of memory", "GPU"),
        ("Make sure you have enough GPU RAM to fit", "for more details"),
    ]);

const fn driver(device: DeviceKind, template: &'static str) -> Message {
    Message::on(device, template).kind(Kind::DriverCall).refine(find_pinning)
}

/// Transformers and Accelerate found no room for some of the weights, and cannot run them from elsewhere.
const fn spill(template: &'static str) -> Message {
    Message::device(template).kind(Kind::ModelBuffer).phase(Phase::Load)
}

const fn library(template: &'static str) -> Message {
    Message::cuda(template).kind(Kind::Library).refine(unless_broken)
}

/// Pinned RAM has no message of its own: only the call that failed tells it from the device.
fn find_pinning(doc: &Doc, failure: &mut Failure) -> bool {
    let pinning = ["pin_memory(", "pin_memory=True", "pin memory thread", "CachingHostAllocator"];
    let traceback_end = failure.around(doc, 3, 0);
    if doc.find_any(&pinning, traceback_end).is_some() {
        failure.move_to_host();
        failure.kind = Kind::Pinned;
    }
    true
}

/// After a device-side assertion, or with mismatched builds, the libraries fail in the same words.
fn unless_broken(doc: &Doc, failure: &mut Failure) -> bool {
    let faults = [
        "] Assertion `",
        "device-side assert triggered",
        "Could not load library",
        "undefined symbol",
    ];
    if failure.near(doc, 100, &faults) {
        failure.dismiss();
    }
    true
}
