use super::prelude::*;

const PAGE: Page = page! {
    name: "quantization", "量化";
    action: "use 8-bit or 4-bit weights", "使用 8 位或 4 位量化的权重";
    about: "4-bit weights take about a quarter of 16-bit ones, at some cost in accuracy, and train only through adapters. An 8-bit KV cache takes half.",
        "4 位权重约为 16 位的四分之一，精度略有损失，且只能通过 adapter 训练。8 位 KV 缓存占用减半。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .changes(&[on(Key::Quantized), QuantizeCache, Set(Key::CacheDtype, Word("fp8"))])
    .objection(objection)
    .adapt(adapt);

fn objection(Facts { job, .. }: &Facts, memory: &Memory, ranking: &Ranking) -> Option<Text> {
    let is_too_little = match ranking.first() {
        Some(Cause::KvCache) if job.settings.word(Key::CacheDtype).is_some_and(is_narrow) => {
            Some(tr!("the cache is already quantized", "KV 缓存已经量化"))
        }
        Some(Cause::Weights) if job.settings.is_four_bit() => {
            Some(tr!("the weights are already in 4 bits", "权重已经是 4 位"))
        }
        Some(Cause::Weights) if memory.floor.overflows_at(0.5) => {
            Some(tr!("the weights do not fit in 4 bits either", "即使量化到 4 位，权重也放不下"))
        }
        _ => None,
    };
    let is_for_weights = job.role != Role::Serves
        || ranking.first() == Some(Cause::Weights) && job.uses(Key::Quantized);
    in_use(job.settings.is_quantized() && is_for_weights).or(is_too_little)
}

fn is_narrow(dtype: &str) -> bool {
    ["fp8", "int8", "q"].iter().any(|start| dtype.to_ascii_lowercase().starts_with(start))
}

fn adapt(step: &mut Step, facts: &Facts, memory: &Memory) {
    // Where no room is left for a cache of any type, lighter weights make some.
    let is_refused =
        matches!(facts.job.way_to(&[QuantizeCache]), Way::Refused(_)) && facts.failure.on_device();
    if step.cause == Cause::KvCache && !is_refused {
        step.action =
            tr!("keep the KV cache in 8 bits, which halves it", "KV 缓存改用 8 位，占用减半");
        step.changes = first_possible(&REMEDY.changes[1..], facts);
    } else if facts.job.has(Trait::PlacesLayers) {
        step.action = tr!(
            "use a file of the model with fewer bits: Q8 to Q5, Q4 to Q3",
            "换用位数更低的量化文件：Q8 换成 Q5，Q4 换成 Q3"
        );
    } else if facts.job.role == Role::Serves && memory.floor.overflows_at(1.0) {
        step.action = tr!(
            "serve a 4-bit checkpoint of the model, such as AWQ or GPTQ; 8 bits would not fit",
            "改用该模型的 4 位量化版本（如 AWQ 或 GPTQ）；8 位仍然放不下"
        );
        step.changes.clear();
    }
}
