//! Plain reports of a failed allocation, from software that no other dialect knows.

use super::prelude::*;
use crate::parse::frame::exception_start;
use crate::parse::template;
use crate::vocab::Resource;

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
    plain("内存不足"),
    plain("显存不足"),
    plain("无法分配内存"),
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
    "hipBLAS", "hipMalloc", "ROCm", "cuBLAS", "cuDNN", "NPU", "TPU", "XPU", "显存"];

const MEMORY_WORDS: &[&str] = &["memory", "ram", "vram", "hbm"];
#[rustfmt::skip]
const LACK_WORDS: &[&str] = &["insufficient", "enough", "exceeds", "exceeded", "exhausted", "full",
    "too large", "too little", "too low", "not fit", "ran out", "run out", "runs out", "but only"];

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

    let forms = [
        "allocate {requested}",
        "allocating {requested}",
        "of size {requested}",
        "requested {requested}",
        "requested: {requested}",
        "allocate…{requested}",
    ];
    if let Some((_, found)) = forms.iter().find_map(|form| {
        template::find(doc, form, line.clone()).find(|(span, _)| span.end <= line.end)
    }) {
        failure.figures.fill_from(&found);
    }
    let has_size = failure.figures.count() > 0;
    let is_about_memory =
        has_size || has(&whole, &["memory", "vram", "malloc", "buffer", "tensor", "内存", "显存"]);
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

    place(doc, failure);
    is_error && is_about_memory && !has(&whole, WARNING_WORDS) && !has(&prefix, WARNING_WORDS)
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
        place(doc, failure);
    }
    stands
}

fn place(doc: &Doc, failure: &mut Failure) {
    let line = failure.around(doc, 0, 0);
    if DEVICE_WORDS.iter().any(|word| doc.find_words_in(word, line.clone()).next().is_some()) {
        failure.resource = Resource::Device;
        failure.device = failure.near(doc, 0, &["CUDA"]).then_some(DeviceKind::Cuda);
    }
}
