//! Plain reports of a failed allocation, from software that no other dialect knows.

use super::prelude::*;
use crate::parse::frame::exception_start;
use crate::parse::template;
use crate::vocab::{Resource, Status};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Unknown).messages(&[
    // ExLlama's, which is no framework of its own.
    Message::cuda("Insufficient VRAM…for model and cache").kind(Kind::KvCache).phase(Phase::Load),
    plain("out of memory"),
    plain("OutOfMemory"),
    plain("OUT_OF_MEMORY"),
    plain("out of device memory"),
    plain("out of GPU memory"),
    plain("out of host memory"),
    plain("not enough memory"),
    plain("not enough GPU memory"),
    plain("not enough device memory"),
    plain("insufficient memory"),
    plain("insufficient GPU memory"),
    plain("insufficient device memory"),
    plain("out of VRAM"),
    plain("not enough VRAM"),
    plain("insufficient VRAM"),
    plain("memory exhausted"),
    plain("failed to allocate"),
    plain("cannot allocate"),
    plain("can't allocate"),
    plain("could not allocate"),
    plain("couldn't allocate"),
    plain("unable to allocate"),
    plain("allocation failed"),
    plain("allocation failure"),
    plain("allocation of {requested} failed"),
    plain("malloc failed"),
    plain("alloc failed"),
    plain("can't malloc"),
    plain("error allocating"),
    plain("memory limit exceeded"),
    plain("exceeded its memory"),
    plain("CUDA OOM"),
    plain("GPU OOM"),
    plain("内存不足"),
    plain("显存不足"),
    plain("无法分配内存"),
    plain("内存溢出"),
    plain("显存溢出"),
    Message::host("Error:").guess().refine(speaks_of_a_lack),
    Message::harmless("Insufficient memory")
        .beside(&["nodes are available", "FailedScheduling"])
        .shared(),
    Message::harmless("cannot allocate memory in static TLS block"),
    Message::harmless("GC (Allocation Failure)"),
]);

const ERROR_WORDS: &[&str] =
    &["error", "exception", "fatal", "panic", "abort", "critical", "failed", "错误"];
const WARNING_WORDS: &[&str] = &["warn", "retry", "falling back", "fall back", "警告"];
#[rustfmt::skip]
const DEVICE_WORDS: &[&str] = &["GPU", "CUDA", "VRAM", "device", "HBM", "Vulkan", "OpenCL", "Hip error",
    "hipBLAS", "hipMalloc", "ROCm", "cuBLAS", "cuDNN", "DML", "DirectML", "wgpu", "Metal", "NPU", "TPU", "XPU", "显存"];

const MEMORY_WORDS: &[&str] = &["memory", "ram", "vram", "hbm", "oom"];
#[rustfmt::skip]
const LACK_WORDS: &[&str] = &["insufficient", "enough", "exceeds", "exceeded", "exhausted", "full",
    "too large", "too little", "too low", "not fit", "ran out", "run out", "runs out", "but only", "more memory", "no free", "oom"];

/// The first that fits gives each figure.
#[rustfmt::skip]
const FIGURES: &[&str] = &["allocate {requested}", "allocating {requested}", "malloc {requested}", "of size {requested}", "size: {requested}", "requested {requested}", "requested: {requested}", "required {requested}", "required: {requested}", "needs {requested}", "allocate…{requested}", "free {free}", "free: {free}", "available: {free}", "only {free}", "total {total}", "total: {total}", "on device {index:B}", "cuda:{index:B}"];
/// In bytes. A longer line is someone's account.
const HEADLINE: usize = 80;

const fn plain(template: &'static str) -> Message {
    Message::host(template).vague().refine(is_reported)
}

/// These are ordinary words, so they count only in the form that a program gives an error.
fn is_reported(doc: &Doc, failure: &mut Failure) -> bool {
    let line = failure.around(doc, 0, 0);
    let prefix = doc.line_at(failure.span.start).prefix.to_lowercase();
    let before = doc.slice(line.start..failure.span.start).to_lowercase();
    let whole = doc.slice(line.clone()).to_lowercase();
    let has = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));

    read_figures(doc, failure);
    let has_size = failure.figures.get(Field::Requested).is_some();
    let is_about_memory = has_size
        || has(&whole, &["memory", "vram", "malloc", "buffer", "tensor", "oom", "内存", "显存"]);
    let is_labelled =
        before.rsplit_once([':', ']']).is_some_and(|(label, _)| has(label, ERROR_WORDS));
    let is_class = doc.slice(failure.span.end..line.end).starts_with("Error:");
    let opens_clause = before.trim().is_empty() || before.trim_end().ends_with(':');
    let is_terse = opens_clause
        && doc.slice(failure.span.end..line.end).trim_end_matches(['.', '!']).is_empty()
        && !before.trim().is_empty();
    let is_error = is_labelled
        || is_class
        || is_terse
        || has(&prefix, ERROR_WORDS)
        || (has_size && (opens_clause || before.ends_with("memory ")));

    // With no label, it has to be all that the line is about.
    let is_headline = (before.is_empty()
        || DEVICE_WORDS.iter().any(|word| word.eq_ignore_ascii_case(before.trim())))
        && whole.len() <= HEADLINE
        && !whole.ends_with(['?', ':'])
        && doc.slice(failure.span.clone())
            == if before.is_empty() { "Out of memory" } else { "out of memory" };
    if !is_error {
        failure.status = Status::Suspected;
    }
    place(doc, failure);
    (is_error || is_headline)
        && is_about_memory
        && !has(&whole, WARNING_WORDS)
        && !has(&prefix, WARNING_WORDS)
}

/// An exception in unknown words that names memory, and a lack of something.
fn speaks_of_a_lack(doc: &Doc, failure: &mut Failure) -> bool {
    let line = failure.around(doc, 0, 0);
    let is_raised = exception_start(doc.slice(line.clone())) == Some(0);
    let text = doc.slice(failure.span.end..line.end).to_lowercase();
    let words = format!(" {} ", text.replace(|c: char| !c.is_alphanumeric() && c != '_', " "));
    let has =
        |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")));
    let stands = is_raised && has(MEMORY_WORDS) && has(LACK_WORDS);
    if stands {
        read_figures(doc, failure);
        place(doc, failure);
    }
    stands
}

fn read_figures(doc: &Doc, failure: &mut Failure) {
    let line = failure.around(doc, 0, 0);
    for form in FIGURES {
        let mut found = template::find(doc, form, line.clone());
        if let Some((_, figures)) = found.find(|(span, _)| span.end <= line.end) {
            failure.figures.fill_from(&figures);
        }
    }
}

fn place(doc: &Doc, failure: &mut Failure) {
    let line = failure.around(doc, 0, 0);
    let names = |word: &&str| doc.find_words_in(word, line.clone()).next().is_some();
    if DEVICE_WORDS.iter().any(names)
        && !["device 'cpu", "device cpu", "host memory"].iter().any(names)
    {
        failure.resource = Resource::Device;
        failure.device = failure.near(doc, 0, &["CUDA"]).then_some(DeviceKind::Cuda);
    }
}
