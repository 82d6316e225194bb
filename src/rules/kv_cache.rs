//! The cache of keys and values does not fit.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if incident.is(Kind::ContextTooLong) {
        let sizes = incident.requested().map(Bytes).zip(incident.bytes(Field::Room).map(Bytes));
        let text = match (sizes, incident.count(Field::Wanted), incident.count(Field::Fits)) {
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
        case.support(Decisive, text);
    }
    if incident.is(Kind::KvPoolFull) {
        case.support(
            Strong,
            tr!(
                "the running requests need more cache than there is",
                "正在运行的请求所需的缓存超过了总量"
            ),
        );
    }
    if incident.is(Kind::KvCache) {
        // Weights that fill the budget leave no cache either, and that rule then speaks louder.
        case.support(Sign, tr!("no room was left for the cache", "没有剩余空间留给 KV 缓存"));
    }
    if incident.on_device() {
        case.support_if(
            Clue::InCacheGrowth,
            Sign,
            tr!(
                "it failed extending the cache by another token",
                "失败发生在向 KV 缓存追加 token 时"
            ),
        );
    }
}
