//! TensorFlow and Keras, and the pool allocator that JAX shares with them.

use super::jax::name_owner;
use super::prelude::*;
use crate::parse::template;
use crate::read::Span;
use crate::vocab::{element_size, product};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::TensorFlow)
    .messages(&[
        tensor("OOM when allocating tensor"),
        tensor("OOM when allocating temporary tensor"),
        Message::cuda("failed to allocate memory")
            .beside(&["ResourceExhaustedError", "RESOURCE_EXHAUSTED", "[Op:"])
            .refine(locate)
            .shared(),
        copy("Dst tensor is not initialized"),
        copy("Failed copying input tensor from…to…device:GPU:{index:B}")
            .clauses(&["in order to run {operator}"]),
        Message::cuda("ran out of memory trying to allocate {requested}")
            .clauses(&["requested by op {operator}"])
            .refine(pool_gave_up),
        Message::cuda("cuMemAllocAsync failed to allocate {requested}")
            .clauses(&["Free memory/Total memory: {free:B}/{total:B}"]),
        Message::host("failed to alloc {requested} on host").kind(Kind::Pinned),
        library("Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED"),
        library("failed to create cublas handle: CUBLAS_STATUS_ALLOC_FAILED"),
        library("Failed to get convolution algorithm")
            .suspected()
            .wrapper()
            .refine(unless_versions_mismatch),
        Message::cuda("ResourceExhaustedError").refine(unless_quota).shared(),
        Message::harmless(
            "ran out of memory trying to allocate…The caller indicates that this is not a failure",
        )
        .refine(on_one_line),
        Message::harmless("deallocate free memory regions"),
        Message::harmless("from device: CUDA_ERROR_OUT_OF_MEMORY"),
    ])
    .context(&[
        "Limit: {limit:B} InUse: {allocated:B}",
        "InUse: {allocated:B} MaxInUse",
        "totalMemory: {total} freeMemory: {free_at_start}",
        "Total memory: {total} Free memory: {free_at_start}",
        "Sum Total of in-use chunks: {allocated}",
        "device:GPU:0 with {room} memory",
        "total_region_allocated_bytes_: {reserved:B} memory_limit_: {limit:B}",
        "total free in pool {idle:B}, largest free chunk…{piece:B}",
        "pool size {reserved:B}, pool limit {limit:B}",
        "Created device /job:…with {limit} memory",
        "Created TensorFlow device…with {limit} memory",
    ])
    .boilerplate(&[
        ("Hint: If you want to see a list of allocated tensors", "allocation info"),
        ("If the cause is memory fragmentation maybe", "improve the situation"),
        ("The caller indicates that this is not a failure", "available"),
        ("Garbage collection: deallocate", "disable this feature"),
    ]);

const fn tensor(template: &'static str) -> Message {
    Message::cuda(template).refine(locate).clauses(&[
        "shape {shape}",
        "and type {dtype}",
        "device:GPU:{index:B} by",
        "task:0/gpu:{index:B}",
        "by allocator {name}",
    ])
}

const fn copy(template: &'static str) -> Message {
    Message::cuda(template).kind(Kind::InputCopy).phase(Phase::Data)
}

const fn library(template: &'static str) -> Message {
    Message::cuda(template).kind(Kind::Library)
}

/// Finds the size, the memory and the operator.
fn locate(doc: &Doc, failure: &mut Failure) -> bool {
    let figures = &mut failure.figures;
    let element =
        figures.dtype.as_deref().and_then(element_size).filter(|_| !figures.shape.is_empty());
    let bytes = element.and_then(|element| product(figures.shape.iter().copied().chain([element])));
    figures.derive(Field::Requested, bytes);
    if is_host_allocator(failure) || failure.near(doc, 0, &["device:CPU:0 by"]) {
        failure.move_to_host();
    }
    let after = failure.span.start..failure.around(doc, 0, 4).end;
    let before = failure.around(doc, 120, 0);
    let forms = [
        ("[Op:{operator}]", &after),
        ("node {operator}", &after),
        ("Node: {operator}", &after),
        ("Detected at node {operator}", &before),
        ("function_node __wrapped__{operator}", &before),
    ];
    let named = |(form, region): &(&str, &Span)| {
        let mut names =
            template::find(doc, form, (*region).clone()).filter_map(|(_, found)| found.operator);
        names.find(|name| !name.starts_with("__inference") && !name.is_empty())
    };
    if let Some(node) = forms.iter().find_map(named) {
        let in_layer = node.contains('/').then_some(Phase::Forward);
        let by_function = [("test_function", Phase::Eval), ("predict_function", Phase::Eval)]
            .into_iter()
            .find(|(name, _)| failure.near(doc, 6, &[name]));
        failure.phase = by_function.map(|(_, phase)| phase).or(phase_of(&node)).or(in_layer);
        let op = node.rsplit('/').next().unwrap_or(&node);
        failure.figures.operator = Some(op.split("_device_").next().unwrap_or(op).to_owned());
        failure.figures.name = Some(node);
    }
    true
}

fn is_host_allocator(failure: &Failure) -> bool {
    let name = failure.figures.name.as_deref().unwrap_or_default().to_ascii_lowercase();
    name.contains("cpu") || name.contains("host")
}

fn phase_of(node: &str) -> Option<Phase> {
    let has = |parts: &[&str]| parts.iter().any(|part| node.contains(part));
    if has(&["Adam/", "adam/", "ApplyAdam", "RMSprop/", "SGD/"]) && !has(&["gradients/"]) {
        Some(Phase::Optimizer)
    } else if has(&["gradient_tape/", "gradients/", "_grad/", "Grad", "Backprop"]) {
        Some(Phase::Backward)
    } else if has(&["RandomUniform", "TruncatedNormal", "RandomStandardNormal", "Initializer"])
        && !has(&["dropout"])
    {
        Some(Phase::Load)
    } else {
        None
    }
}

fn pool_gave_up(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 1, "Allocator ({name})");
    failure.read_before(doc, 1, "Allocator (GPU_{index:B}");
    if is_host_allocator(failure) {
        failure.move_to_host();
    }
    if let Some(node) = failure.figures.operator.take() {
        failure.phase = phase_of(&node);
        let op = node.rsplit('/').next().filter(|op| !matches!(*op, "" | "Current" | "If"));
        failure.figures.operator = op.map(str::to_owned);
    }
    name_owner(doc, failure)
}

/// A later warning's excuse does not cover an earlier line.
fn on_one_line(doc: &Doc, failure: &mut Failure) -> bool {
    doc.find_in("ran out of memory", failure.span.clone()).count() == 1
}

fn unless_versions_mismatch(doc: &Doc, failure: &mut Failure) -> bool {
    !failure.near(doc, 200, &["Loaded runtime CuDNN library", "Could not load dynamic library"])
        && locate(doc, failure)
}

/// The status is also gRPC's, for quotas and message sizes.
fn unless_quota(doc: &Doc, failure: &mut Failure) -> bool {
    !failure.near(doc, 1, &["quota", "larger than max", "429", "No space left", "Too many open"])
        && locate(doc, failure)
}
