use super::prelude::*;

const PAGE: Page = page! {
    name: "mixed precision", "混合精度";
    action: "compute in 16 bits, which about halves the activations",
        "用 16 位精度计算，激活值约减半";
    about: "Weights and optimizer state stay as they are. fp16 needs loss scaling; bf16 needs an Ampere card or later, so not a V100 or T4.",
        "权重和优化器状态不变。fp16 需要 loss scaling；bf16 需要 Ampere 及更新的显卡，V100 和 T4 不支持。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .needs_words()
    .changes(&[on(Key::Bf16), on(Key::Fp16)])
    .tempts(tempts)
    .objection(objection)
    .adapt(adapt);

fn tempts(facts: &Facts, ranking: &Ranking) -> bool {
    ranking.first() == Some(Cause::Activations) && facts.job.settings.element_size() == Some(2)
}

fn objection(facts: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    let Facts { job, .. } = facts;
    let is_on = job.settings.element_size().map_or(job.uses(Key::MixedPrecision), |size| size == 2);
    in_use(is_on || job.settings.is_quantized()).or(outside_the_pass(facts, ranking))
}

fn adapt(step: &mut Step, facts: &Facts, memory: &Memory) {
    let is_typed = |key| facts.job.settings.typed_name(key).is_some();
    if !memory.has_bf16 || is_typed(Key::Fp16) && !is_typed(Key::Bf16) {
        step.changes = vec![on(Key::Fp16)];
    }
}
