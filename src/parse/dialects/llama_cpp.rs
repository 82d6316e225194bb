//! llama.cpp and Ollama. One failure prints a chain: the size first, the purpose later.

use super::prelude::*;
use crate::parse::template;
use crate::vocab::Status;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::LlamaCpp)
    .messages(&[
        ggml(Message::cuda("cudaMalloc failed: out of memory")).refine(cuda_malloc),
        ggml(Message::device("failed to allocate {name} buffer of size {requested:B}")),
        ggml(Message::cuda("CUDA error: out of memory current device: {index:B}"))
            .kind(Kind::DriverCall),
        ggml(Message::on(DeviceKind::Hip, "ROCm error: out of memory")).kind(Kind::DriverCall),
        ggml(Message::cuda("CUDA error 2 at…out of memory")).kind(Kind::DriverCall),
        ggml(Message::on(
            DeviceKind::Vulkan,
            "Device memory allocation of size {requested:B} failed",
        )),
        ggml(Message::on(DeviceKind::Vulkan, "ErrorOutOfDeviceMemory"))
            .beside(&["ggml", "llama"])
            .shared(),
        Message::on(DeviceKind::Vulkan, "Requested buffer size exceeds device")
            .kind(Kind::BufferLimit)
            .wrapper(),
        metal("error: failed to allocate buffer, size = {requested}"),
        metal("is larger than buffer maximum of {limit:B}")
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load)
            .refine(buffer_size),
        metal("Insufficient Memory (00000008")
            .beside(&["ggml", "failed with status"])
            .phase(Phase::Generate)
            .shared(),
        ggml(Message::host("failed to allocate buffer of size {requested:B}")),
        ggml(Message::host("insufficient memory (attempted to allocate {requested}")),
        purpose("error loading model: unable to allocate {name} buffer")
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load),
        purpose("failed to allocate buffer for kv cache").kind(Kind::KvCache),
        purpose("failed to allocate buffer for rs cache").kind(Kind::KvCache),
        purpose("llama_kv_cache_init() failed for self-attention cache").kind(Kind::KvCache),
        purpose("failed to allocate compute").kind(Kind::ComputeBuffer),
        Message::host("model requires more system memory ({requested}) than is available ({free})")
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load),
        Message::host("model requires more system memory than is currently available")
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load)
            .refine(unless_evicting),
        Message::device("model requires {requested} but only {free} are available")
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load),
        Message::host("model request too large for system")
            .clauses(&[
                "requested=\"{requested}",
                "available=\"{free}",
                "available={free:B}",
                "total=\"{total}",
            ])
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load),
        Message::device("llama-server reported out-of-memory during startup").wrapper(),
        Message::host("not enough space in the context's memory pool (needed {requested:B}"),
        Message::device("memory layout cannot be allocated")
            .kind(Kind::ModelBuffer)
            .phase(Phase::Load)
            .wrapper(),
        Message::harmless("of pinned memory"),
        Message::harmless("failed to mlock"),
        Message::harmless("compute buffer allocation failed, retrying"),
        Message::harmless("failed to find a memory slot"),
    ])
    .context(&[
        "using device…- {free_at_start} free",
        "print_info: file size = {weights}",
        "llm_load_print_meta: model size = {weights}",
    ]);

const fn ggml(message: Message) -> Message {
    message.refine(place)
}

const fn metal(template: &'static str) -> Message {
    Message::on(DeviceKind::Mps, template)
}

const fn purpose(template: &'static str) -> Message {
    ggml(Message::device(template)).phase(Phase::Init).wrapper()
}

/// MXNet and others print the same words, but none says what it was allocating.
fn cuda_malloc(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 1, "allocating {requested} on device {index:B}");
    (failure.figures.count() > 0 || failure.rests_on(doc, 20, &["llama", "ggml"]))
        && place(doc, failure)
}

/// The scheduler says the same before it makes room.
fn unless_evicting(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.near(doc, 0, &["evicting"]) {
        failure.dismiss();
    }
    true
}

fn buffer_size(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 1, "size {requested:B}");
    true
}

/// Reads the device from the backend's name, and sees whether a retry cancelled the failure.
fn place(doc: &Doc, failure: &mut Failure) -> bool {
    let backends = [
        ("CUDA_Host", DeviceKind::Cpu),
        ("CPU", DeviceKind::Cpu),
        ("CUDA", DeviceKind::Cuda),
        ("ROCm", DeviceKind::Hip),
        ("Vulkan", DeviceKind::Vulkan),
        ("Metal", DeviceKind::Mps),
        ("SYCL", DeviceKind::Xpu),
    ];
    let name = failure.figures.name.take().unwrap_or_default();
    match backends.iter().find_map(|&(prefix, kind)| Some((name.strip_prefix(prefix)?, kind))) {
        Some((_, DeviceKind::Cpu)) => failure.move_to_host(),
        Some((index, kind)) => {
            failure.device = Some(kind);
            failure.figures.derive(Field::Index, index.parse().ok());
        }
        None => {}
    }
    // Before it allocates a cache, it prints the cache's dimensions.
    if failure.kind == Kind::Allocation
        && doc.find_in("kv_size =", failure.around(doc, 1, 0)).next().is_some()
    {
        failure.kind = Kind::KvCache;
    }
    let after = failure.span.end..failure.around(doc, 0, 3).end;
    if template::find(doc, "retrying without pipeline", after).next().is_some() {
        failure.status = Status::Recovered;
    }
    true
}
