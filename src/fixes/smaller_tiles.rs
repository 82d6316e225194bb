//! Smaller blocks in a kernel.

use super::prelude::*;

pub(super) const REMEDY: Remedy = Remedy::new(Page {
    name: Phrase::new("smaller tiles", "更小的分块"),
    action: Phrase::new(
        "lower the kernel's block sizes or number of stages",
        "减小 kernel 的分块大小或流水级数",
    ),
    about: Phrase::new(
        "If the kernel belongs to a library, a newer release or another of its backends may have settings for your card.",
        "如果 kernel 来自某个库，它的新版本或其他后端可能已适配你的显卡。",
    ),
    cost: Cost::Slower,
});
