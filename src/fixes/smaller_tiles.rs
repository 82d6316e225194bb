use super::prelude::*;

const PAGE: Page = page! {
    name: "smaller tiles", "更小的分块";
    action: "lower the kernel's block sizes or number of stages",
        "减小 kernel 的分块大小或流水级数";
    about: "If the kernel belongs to a library, a newer release or another of its backends may have settings for your card.",
        "如果 kernel 来自某个库，它的新版本或其他后端可能已适配你的显卡。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower).needs_words();
