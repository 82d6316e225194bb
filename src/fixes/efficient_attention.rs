use super::prelude::*;

const PAGE: Page = page! {
    name: "efficient attention", "高效注意力";
    action: "use attention that never builds the full scores", "改用不构建完整分数矩阵的注意力实现";
    about: "SDPA, FlashAttention and xFormers work in tiles. FlashAttention needs 16-bit inputs and an Ampere card or later; SDPA silently falls back for inputs that its kernels refuse.",
        "SDPA、FlashAttention 和 xFormers 分块计算。FlashAttention 需要 16 位输入和 Ampere 及更新的显卡；SDPA 遇到不支持的输入会悄悄退回普通实现。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).needs_words().objection(objection);

fn objection(facts: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    // The others fall back to the full scores for some inputs.
    let is_tiled = |name: &str| {
        name.contains("flash") || name == "xformers" && ranking.first() != Some(Cause::Attention)
    };
    let is_on = facts.job.settings.word(Key::Attention).is_some_and(is_tiled);
    in_use(is_on).or(outside_the_pass(facts, ranking))
}
