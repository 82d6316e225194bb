use super::prelude::*;

const PAGE: Page = page! {
    title: "the KV cache does not fit", "KV 缓存放不下";
    about: "Generation keeps keys and values for every token of every running request. Engines size the cache for the model's full context unless told otherwise.",
        "生成时要为每个请求的每个 token 保存 key 和 value。若不另行指定，引擎会按模型的完整上下文长度来准备缓存。";
    check: "start with a context of 2048 tokens: if that works, this is the cause",
        "把上下文长度设为 2048 再启动：如果成功，就是这个原因";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[ReduceContext, AdjustReservation, Quantize, ShardModel])
        .first_fixes(first_fixes)
        .better_check(better_check);

/// Below this an engine's share of the device is the first thing to raise.
const LOW_SHARE: f64 = 0.8;
/// From here the cache of a common model takes gigabytes.
const LONG_CONTEXT: u64 = 32_000;

fn signals(Facts { failure, job, ledger, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if failure.is(Kind::ContextTooLong) {
        let sizes = ledger.requested.map(Bytes).zip(ledger.room.map(Bytes));
        let text = match (sizes, ledger.wanted, ledger.fits) {
            (Some((need, room)), ..) => tr!(
                "one request of full length needs {need} of cache, and {room} is left",
                "一个满长度的请求需要 {need} 缓存，而只剩 {room}"
            ),
            (_, Some(wanted), Some(fits)) => tr!(
                "the context is {wanted} tokens, and the cache holds {fits}",
                "上下文长度为 {wanted} 个 token，而缓存只能容纳 {fits} 个"
            ),
            _ => tr!(
                "the cache cannot hold one request of full length",
                "缓存容纳不下一个满长度的请求"
            ),
        };
        case.support(Message, Decisive).because(text);
    }
    if failure.is(Kind::KvPoolFull) {
        case.support(Message, Strong).because(tr!(
            "the running requests need more cache than there is",
            "正在运行的请求所需的缓存超过了总量"
        ));
    }
    if failure.is(Kind::KvCache) {
        // Weights that fill the budget leave no cache either, and that rule then speaks louder.
        case.support(Message, Sign)
            .because(tr!("no room was left for the cache", "没有剩余空间留给 KV 缓存"));
    }
    if job.role == Role::Serves && failure.is(Kind::ModelBuffer) && memory.floor.is_dwarfed {
        case.support(Figures, Sign).because(tr!(
            "the request is many times the weights, and the rest of it is the cache",
            "申请量是权重的许多倍，多出来的是 KV 缓存"
        ));
    }
    let context = job
        .settings
        .count(Key::Context)
        .filter(|_| job.role == Role::Serves && failure.in_model_memory);
    if let Some(tokens @ LONG_CONTEXT..) = context {
        case.support_at(Settings, Fair, job.settings.cite(Key::Context)).because(tr!(
            "the context is {tokens} tokens, and the cache is made for all of it",
            "上下文长度为 {tokens} 个 token，缓存要按这个长度准备"
        ));
    }
    if failure.in_model_memory && job.subject == Subject::Language && job.role != Role::Trains {
        case.support_if(Clue::SaysLongContext, Hint)
            .because(tr!("the reporter ties it to a long context", "报告者提到与很长的上下文有关"));
    }
    if failure.on_device() {
        case.support_if(Clue::InCacheGrowth, Sign).because(tr!(
            "it failed extending the cache by another token",
            "失败发生在向 KV 缓存追加 token 时"
        ));
    }
}

fn first_fixes(facts @ Facts { failure, job, .. }: &Facts, _: &Memory) -> &'static [Fix] {
    match job.settings.number(Key::Fraction) {
        _ if failure.is(Kind::KvPoolFull) => &[ReduceBatch, AdjustReservation, ReduceContext],
        _ if job.settings.get(Key::LeastFraction).is_some()
            || failure.on_host() && job.has(Trait::ReservesShare) =>
        {
            &[AdjustReservation]
        }
        _ if job.has(Trait::PlacesLayers) => &[ReduceContext, Quantize, CpuOffload],
        // Each sequence has its own cache, and fewer at once changes no result.
        _ if job.role != Role::Serves && facts.has_batch() => {
            &[ReduceBatch, ReduceContext, ReduceInput, Quantize]
        }
        _ if job.role != Role::Serves => &[ReduceContext, ReduceBatch, ReduceInput, Quantize],
        Some(..LOW_SHARE) => &[AdjustReservation],
        _ => &[],
    }
}

fn better_check(facts: &Facts, _: &Memory) -> Option<Text> {
    facts.failure.is(Kind::KvPoolFull).then(|| {
        tr!(
            "send half as many requests at once: if that works, this is the cause",
            "把并发请求数减半：如果能跑通，就是这个原因"
        )
    })
}
