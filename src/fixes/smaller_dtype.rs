use super::prelude::*;
use crate::vocab::element_size;

const PAGE: Page = page! {
    name: "a narrower type", "更窄的数据类型";
    action: "load in a narrower type, which halves the size", "用更窄的数据类型加载，大小减半";
    about: "Many loaders default to fp32 for weights and float64 for arrays. Convert while loading, since converting afterwards needs both copies.",
        "很多加载函数默认权重用 fp32、数组用 float64。要在加载时就指定类型，加载后再转换需要同时存两份。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .needs_words()
    .changes(&[
        Set(Key::Dtype, Word("bfloat16")),
        Set(Key::Dtype, Word("float16")),
        Set(Key::ArrayDtype, Word("float32")),
    ])
    .objection(objection)
    .adapt(adapt);

fn objection(
    Facts { job, ledger, .. }: &Facts,
    memory: &Memory,
    ranking: &Ranking,
) -> Option<Text> {
    let is_narrow = ledger.dtype.as_deref().and_then(element_size) == Some(1)
        || job.settings.element_size() == Some(2)
        || job.settings.is_quantized()
        || job.role == Role::Serves
        || memory.floor.weights_in_use.is_some_and(|need| need.bytes_each == 2.0);
    let is_too_little = ranking.first() == Some(Cause::Weights) && memory.floor.overflows_at(2.0);
    in_use(is_narrow).or(is_too_little
        .then(|| tr!("the weights do not fit in 16 bits either", "即使用 16 位，权重也放不下")))
}

fn adapt(step: &mut Step, Facts { failure, ledger, .. }: &Facts, memory: &Memory) {
    match failure.in_model_memory || failure.is_loading() {
        true => load_narrow(step, memory),
        false if ledger.dtype.as_deref() == Some("float32") => {
            load_as(step, Key::ArrayDtype, "float16")
        }
        false => load_as(step, Key::ArrayDtype, "float32"),
    }
}

pub(super) fn load_narrow(step: &mut Step, memory: &Memory) {
    load_as(step, Key::Dtype, if memory.has_bf16 { "bfloat16" } else { "float16" });
}

fn load_as(step: &mut Step, key: Key, dtype: &'static str) {
    step.action = tr!("load as {dtype}, which halves the size", "用 {dtype} 加载，大小减半");
    step.changes = vec![Set(key, Word(dtype))];
}
