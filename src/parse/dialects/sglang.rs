use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Sglang)
    .messages(&[
        start("Not enough memory. Please try to increase --mem-fraction-static")
            .kind(Kind::KvCache),
        start("Loaded weights leave no GPU memory for the KV cache").kind(Kind::KvCache),
        start("Not enough GPU memory for hybrid")
            .clauses(&["total_rest_memory={room}"])
            .kind(Kind::KvCache),
        Message::cuda("alloc_req_slots runs out of memory")
            .kind(Kind::KvPoolFull)
            .phase(Phase::Generate),
        Message::cuda("Not enough space for mamba cache")
            .kind(Kind::KvPoolFull)
            .phase(Phase::Generate),
        Message::cuda("Out of memory even after retracting all other requests")
            .kind(Kind::KvPoolFull)
            .phase(Phase::Generate),
        start("Capture cuda graph failed")
            .beside(&["out of memory", "ALLOC_FAILED"])
            .kind(Kind::GraphCapture)
            .wrapper(),
        start("Capture prefill CUDA graph failed")
            .beside(&["out of memory"])
            .kind(Kind::GraphCapture)
            .wrapper(),
        start("The memory capacity is unbalanced")
            .kind(Kind::UnbalancedDevices)
            .refine(unless_warning),
        Message::cuda("out of memory. Try to lower your batch size")
            .clauses(&["Try to allocate {wanted:B} tokens"])
            .kind(Kind::KvPoolFull)
            .phase(Phase::Generate),
        Message::host("Not enough host memory")
            .beside(&["Requesting", "hierarchical cache", "sglang"])
            .clauses(&["Requesting {requested:decimal}", "only have {free:decimal}"])
            .kind(Kind::OffloadSpace)
            .phase(Phase::Init),
        Message::harmless("Decode out of memory happened"),
        Message::harmless("If exit code is -9 (SIGKILL), a common cause is the OS OOM killer"),
    ])
    .context(&["Load weight end…mem usage={weights}"])
    .boilerplate(&[("Possible solutions:", "issues/new"), ("Try: (1) reduce", "more memory")]);

const fn start(template: &'static str) -> Message {
    Message::cuda(template).phase(Phase::Init)
}

fn unless_warning(doc: &Doc, failure: &mut Failure) -> bool {
    failure.near(doc, 0, &["Error:"])
        || !doc.line_at(failure.span.start).prefix.contains(|c: char| c.is_ascii_digit())
}
