use super::prelude::*;

const PAGE: Page = page! {
    name: "a shorter context", "缩短上下文";
    action: "limit the context length", "限制上下文长度";
    about: "The KV cache shrinks in proportion, and longer requests are refused or cut.",
        "KV 缓存按比例缩小，更长的请求会被拒绝或截断。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::ChangesResults)
    .changes(&[any(Key::Context)])
    .objection(objection)
    .adapt(adapt);

/// The cache for so few tokens is small beside any model that fills a card.
const SHORT: u64 = 2048;

fn objection(Facts { failure, job, .. }: &Facts, _: &Memory, _: &Ranking) -> Option<Text> {
    let now = job.settings.count(Key::Context).filter(|now| (1..=SHORT).contains(now))?;
    (failure.is(Kind::KvCache) && job.has(Trait::ReservesShare))
        .then(|| tr!("it is only {now} tokens already", "上下文已经只有 {now} 个 token"))
}

fn adapt(step: &mut Step, facts @ Facts { failure, job, ledger, .. }: &Facts, _: &Memory) {
    let is_about_length = failure.is(Kind::ContextTooLong);
    let now = ledger.wanted.filter(|_| is_about_length).or(job.count(Key::Context));
    step.changes = vec![Set(Key::Context, Half)];
    if let Some(fits) = ledger.fits.filter(|&fits| is_about_length && fits > 0) {
        step.action = tr!(
            "limit the context to the {fits} tokens that fit",
            "把上下文长度限制在放得下的 {fits} 个 token"
        );
        step.changes = vec![Change::count(Key::Context, fits)];
    } else if let Some(new) = now.and_then(|now| guess::context(now, ledger)) {
        let (new, basis) = step.lower_to(Key::Context, new, facts);
        step.action = tr!(
            "limit the context to {new} tokens{basis}",
            "把上下文长度限制在 {new} 个 token{basis}",
            basis
        );
        step.changes = vec![Change::count(Key::Context, new)];
    }
}
