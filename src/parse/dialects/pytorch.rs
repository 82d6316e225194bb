//! PyTorch's device allocators.

use super::prelude::*;
use crate::parse::{Holder, template};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::PyTorch)
    .messages(&[
        caching(DeviceKind::Cuda, "CUDA out of memory"),
        caching(DeviceKind::Hip, "HIP out of memory"),
        caching(DeviceKind::Xpu, "XPU out of memory"),
        caching(DeviceKind::Npu, "NPU out of memory"),
        // What is left of a message that lost its start.
        caching(DeviceKind::Cuda, "Tried to allocate {requested}")
            .beside(&["GPU", "of memory."])
            .shared(),
        caching(DeviceKind::Cuda, "has a total capacity of {total}").beside(&["PyTorch"]).shared(),
        Message::cuda("torch.cuda.OutOfMemoryError").shared().refine(unless_passed_on),
        Message::cuda("torch.OutOfMemoryError").shared().refine(unless_passed_on),
        Message::cuda("c10::OutOfMemoryError").shared(),
        translated("CUDA 内存不足"),
        translated("CUDA 显存不足"),
        translated("CUDA 内存溢出"),
        translated("CUDA 超出内存"),
        Message::cuda("NVML_SUCCESS == r INTERNAL ASSERT FAILED").beside(&["CUDACachingAllocator"]),
        // cudaMallocAsync. In some releases the message ends after these words.
        Message::cuda("Allocation on device")
            .beside(&[
                "OutOfMemoryError",
                "would exceed",
                "Exception during processing",
                "Got an OOM",
            ])
            .clauses(&[
                "on device {index:B} would",
                "Currently allocated : {allocated}",
                "Requested : {requested}",
                "Device limit : {total}",
                "according to CUDA): {free}",
                "memory fraction) : {limit}",
            ]),
        Message::on(DeviceKind::Mps, "MPS backend out of memory").clauses(&[
            "MPS allocated: {allocated}",
            "other allocations: {other}",
            "max allowed: {limit}",
            "Tried to allocate {requested}",
        ]),
        Message::on(DeviceKind::Mps, "Invalid buffer size: {requested}").kind(Kind::BufferLimit),
        Message::on(DeviceKind::Xpu, "can NOT allocate memory block with size larger than")
            .clauses(CLAUSES)
            .kind(Kind::BufferLimit),
        Message::on(DeviceKind::Xpu, "UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY"),
        Message::on(DeviceKind::DirectMl, "Could not allocate tensor with {requested}"),
        Message::on(DeviceKind::DirectMl, "There is not enough GPU video memory available")
            .shared(),
        Message::device("PT_DEVMEM Allocation failed").clauses(&["for size::{requested:B}"]),
        Message::harmless("memory allocation failed with OOM on device"),
        Message::harmless("memory mapping failed with OOM on device"),
        Message::harmless("recovered from an allocation failure"),
    ])
    .boilerplate(&[
        ("If reserved memory is >>", "ALLOC_CONF"),
        ("If reserved but unallocated memory is large", "Memory Management"),
        ("Raise PYTORCH_CUDA_ALLOC_CONF", "at least"),
        ("如果保留", "碎片"),
        ("Use PYTORCH_MPS_HIGH_WATERMARK_RATIO=0.0", "system failure"),
        ("CUDA kernel errors might be asynchronously", "CUDA_LAUNCH_BLOCKING"),
        ("Search for `cudaErrorMemoryAllocation'", "more information"),
    ]);

const CLAUSES: &[&str] = &[
    "Tried to allocate {requested}",
    "Requested size: {requested}",
    "(GPU {index:B}",
    "(NPU {index:B}",
    "GPU {index:B} has",
    "device id: {index:B}",
    "; {total} total",
    "capacity of {total}",
    "capacty of {total}",
    "of which {free}",
    "; {free} free",
    "; {allocated} already",
    "allocated memory {allocated}",
    "; {reserved} reserved",
    "; {idle} cache",
    "and {idle} is reserved",
    "{limit} allowed;",
    "with {graphs} allocated in private",
    "this process has {process}",
    // As people shorten it.
    "has {total} total",
    ", {free} free",
    "only {free} free",
];

/// Translators put a figure on either side of its name.
const TRANSLATED_CLAUSES: &[&str] = &[
    "试分配 {requested}",
    "图分配 {requested}",
    "试分配了 {requested}",
    "GPU {index:B}",
    "{total} 总容量",
    "总容量 {total}",
    "总容量为 {total}",
    "{allocated} 已分配",
    "{allocated} 已经分配",
    "已分配 {allocated}",
    "{allocated} 由 PyTorch 分配",
    "PyTorch 分配了 {allocated}",
    "{free} 空闲",
    "{free} 可用",
    "{free} 免费",
    "其中 {free}",
    "空闲 {free}",
    "可用 {free}",
    "共保留 {reserved}",
    "共保留了 {reserved}",
    "共预留 {reserved}",
    "{reserved} 保留",
    "{reserved} 总共",
    "{idle} 由 PyTorch 保留但",
    "{idle} 缓存",
    "{idle} 已缓存",
    "缓存 {idle}",
];

const fn caching(device: DeviceKind, template: &'static str) -> Message {
    Message::on(device, template).clauses(CLAUSES).refine(complete)
}

const fn translated(template: &'static str) -> Message {
    Message::cuda(template).clauses(TRANSLATED_CLAUSES).refine(complete)
}

/// `Caught OutOfMemoryError in replica 0` only introduces the original error.
fn unless_passed_on(doc: &Doc, failure: &mut Failure) -> bool {
    let original = || {
        doc.find_in("out of memory.", failure.span.end..doc.around(failure.span.end, 0, 1000).end)
            .next()
    };
    if doc.slice(failure.span.end..failure.span.end + 9) == ": Caught " && original().is_some() {
        failure.dismiss();
    }
    true
}

fn complete(doc: &Doc, failure: &mut Failure) -> bool {
    // `cached` and `reserved but unallocated` leave out what is allocated.
    let reserved = failure.figures.sum(Field::Allocated, Field::Idle);
    failure.figures.derive(Field::Reserved, reserved);
    // Some drivers report 0 for every process.
    if failure.figures.bytes(Field::Process) == Some(0) {
        failure.figures.take(Field::Process);
    }

    let sentence = failure.span.start..failure.span.end.max(failure.around(doc, 0, 0).end);
    let processes = template::find(doc, "Process {scratch:B} has {other} memory", sentence);
    failure.holders.extend(processes.filter_map(|(_, figures)| {
        let (pid, bytes) = (figures.bytes(Field::Scratch)?, figures.bytes(Field::Other)?);
        Some(Holder { pid, bytes, name: None })
    }));

    if failure.near(doc, 1, &["allocate more than 1EB"]) {
        failure.kind = Kind::Overflow;
    } else if failure.near(doc, 1, &["preemptively rejected"]) {
        failure.kind = Kind::CapExceeded;
    } else if failure.rests_on(doc, 1, &["exceeds the expandable-segment reserve"]) {
        failure.kind = Kind::SegmentReserve;
    } else if failure.near(doc, 0, &["NPUWorkspaceAllocator"]) {
        failure.kind = Kind::Library;
    }
    true
}
