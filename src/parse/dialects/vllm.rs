//! vLLM's refusals at start-up. Tokens and blocks are counts, never bytes.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Vllm)
    .messages(&[
        start("No available memory for the cache blocks").kind(Kind::KvCache).refine(find_deficit),
        start("is larger than the maximum number of tokens that can be stored in KV cache")
            .clauses(&["KV cache ({fits:B})"])
            .kind(Kind::ContextTooLong)
            .refine(find_length),
        start("KV cache is needed, which is larger than the available KV cache memory")
            .clauses(&["cache memory ({room}", "maximum model length is {fits:B}"])
            .kind(Kind::ContextTooLong)
            .refine(find_length),
        start("Free memory on device…({free:GiB}/{total}) on startup is less than")
            .clauses(&["is less than…({}, {requested}", "cuda:{index:B}"])
            .kind(Kind::StartupShare),
        start("Cannot auto-fit max_model_len: not enough GPU memory").kind(Kind::KvCache),
        start("Externally held weights on device…({weights:GiB}/{total}) exceed")
            .clauses(&["cuda:{index:B}", "utilization ({}, {limit}"])
            .kind(Kind::CapExceeded),
        start("CUDA out of memory occurred when warming up")
            .clauses(&["with {wanted:B} dummy"])
            .kind(Kind::WarmUp)
            .wrapper(),
        start("exceeds available Mamba cache blocks ({fits:B})").kind(Kind::KvPoolFull),
        Message::cuda("CUDA Error: out of memory at…cumem_allocator").kind(Kind::Pool),
        Message::host("Too large swap space. {requested} out of the {total}")
            .kind(Kind::OffloadSpace)
            .phase(Phase::Init)
            .refine(unless_possibly),
        Message::host(
            "Available memory on node {} ({free:GiB}/{total}) on kv cache allocation is less than",
        )
        .clauses(&["for kv ({requested}", "for kv ({requested:GiB}/{room})"])
        .kind(Kind::KvCache)
        .phase(Phase::Init),
        Message::shm("Insufficient space in…{requested} required, {free} free").phase(Phase::Init),
        Message::harmless("If you are running out of memory"),
        Message::harmless("because there is not enough KV cache space"),
    ])
    .context(&[
        "Loading model weights took {weights}",
        "Model loading took {weights}",
        "model weights take {weights}",
        "total_gpu_memory ({total})",
        "total_gpu_memory={total}",
    ])
    .boilerplate(&[
        ("Try increasing `gpu_memory_utilization`", "the engine"),
        ("Please try lowering `max_num_seqs`", "the engine"),
        ("Decrease GPU memory utilization or", "other processes"),
        ("Increase GPU memory utilization or", "other processes"),
        ("is equivalent to --gpu-memory-utilization", "To disable"),
        ("If you are running out of memory, consider", "memory usage"),
        ("Capturing cudagraphs for decoding", "memory usage"),
    ]);

const fn start(template: &'static str) -> Message {
    Message::cuda(template).phase(Phase::Init)
}

fn find_length(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 2, "max seq len ({wanted:B})");
    failure.read_before(doc, 2, "), ({requested}");
    true
}

/// The warning has the same words after `Possibly`.
fn unless_possibly(doc: &Doc, failure: &mut Failure) -> bool {
    !failure.near(doc, 0, &["Possibly too large"])
}

fn find_deficit(doc: &Doc, failure: &mut Failure) -> bool {
    let stated = doc.find_in("Available KV cache memory:", 0..failure.span.start).last();
    if let Some(span) = stated.filter(|span| doc.slice(span.end..span.end + 2) == " -") {
        failure.figures.derive(Field::Room, Some(0));
        failure.context.push(span);
    }
    true
}
