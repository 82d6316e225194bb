use super::prelude::*;

const PAGE: Page = page! {
    name: "a smaller batch", "减小 batch";
    action: "use a smaller batch", "减小 batch";
    about: "Activations shrink in proportion. Accumulating gradients keeps the effective batch, except for batch norm and contrastive losses. It cannot help at batch size 1, or before the first batch.",
        "激活值按比例减少。梯度累积可以保持等效 batch 不变（batch norm 和对比损失除外）。batch size 已是 1 或尚未读取 batch 时无效。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .changes(&[any(Key::EvalBatch), any(Key::Concurrency), any(Key::PrefillTokens)])
    .tempts(|facts, _| !facts.failure.is(Kind::CompilerKill))
    .applies(applies)
    .objection(objection)
    .adapt(adapt);

/// A stated batch of 1 is refused with its reason.
fn applies(facts: &Facts) -> bool {
    facts.has_batch() || facts.job.batch.is_some()
}

fn objection(facts: &Facts, memory: &Memory, ranking: &Ranking) -> Option<Text> {
    let Facts { failure, job, clues, runs, .. } = facts;
    let factors =
        memory.shapes.possible_logits.as_ref().filter(|_| ranking.first() == Some(Cause::Logits));
    let is_one_sample = job.batch.is_none() && factors.is_some_and(|shape| shape.factors[0].0 == 1);
    let was_tried = clues.has(Clue::SaysBatchIsNoHelp) && job.batch <= Some(2);
    let framework = failure.framework.title();
    Some(match job.batch.filter(|&batch| batch > 1 || !has_more(Fix::ReduceBatch, facts)) {
        Some(1) if job.has(Trait::SuggestsSmallerBatch) => tr!(
            "the batch size is already 1; {framework} prints that advice every time",
            "batch size 已经是 1；这条建议 {framework} 每次都会打印"
        ),
        Some(1) => tr!("the batch size is already 1", "batch size 已经是 1"),
        _ if runs.has_passed_as_it_is => passed_as_it_is(),
        _ if runs.failed_sooner_at.is_some() => {
            tr!("in these runs it only put the failure off", "在这些运行中，它只是推迟了失败")
        }
        _ if runs.same_request_at.is_some() => {
            tr!("the request does not move with the batch", "申请量不随 batch 变化")
        }
        _ if facts.ledger.request_is_corrupt() => {
            tr!("no batch makes a request of that size", "没有哪个 batch 会产生这么大的申请")
        }
        _ if is_one_sample => {
            tr!("the request is for the logits of one sample", "这次申请只是一个样本的 logits")
        }
        _ if was_tried || failure.is(Kind::NoBatchFits) => {
            tr!("smaller batches were tried, and failed too", "已经试过更小的 batch，同样失败")
        }
        _ if failure.resource == Resource::OnChip => {
            tr!("the kernel's need does not depend on the batch", "kernel 的需求与 batch 无关")
        }
        _ if let Some(why) = outside_the_pass(facts, ranking) => why,
        _ if failure.is(Kind::ContextTooLong) => {
            tr!("it is a single request that does not fit", "放不下的是单个请求")
        }
        _ => return None,
    })
}

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    let Facts { job, .. } = facts;
    let runs_several = step.cause == Cause::KvCache && job.count(Key::Concurrency) > Some(1);
    if job.role == Role::Serves && (runs_several || !job.has(Trait::PlacesLayers)) {
        return fewer_requests(step, facts);
    }
    if job.batch == Some(1) {
        step.changes = vec![For(Fix::ReduceBatch)];
        return;
    }

    let Some(now) = job.count(job.batch_key).filter(|&now| now > 1) else {
        step.changes = vec![Set(job.batch_key, Half)];
        if accumulates(facts) {
            step.changes.push(Set(
                Key::Accumulation,
                job.count(Key::Accumulation).map_or(Double, |steps| Number(steps as f64 * 2.0)),
            ));
            step.action = tr!(
                "halve the batch, and accumulate gradients over twice as many steps",
                "把 batch 减半，梯度累积步数加倍"
            );
        }
        return;
    };
    let (new, basis) = step.lower_to(job.batch_key, guess::batch(now, facts), facts);
    lower(step, now, new, basis, facts);
}

fn accumulates(Facts { job, .. }: &Facts) -> bool {
    job.role == Role::Trains && !job.has(Trait::DerivesAccumulation)
}

/// `basis` says where the new batch comes from.
pub(super) fn lower(step: &mut Step, now: u64, new: u64, basis: Text, facts: &Facts) {
    let job = &facts.job;
    step.changes = vec![Change::count(job.batch_key, new)];
    step.action = tr!(
        "lower the batch from {now} to {new}{basis}",
        "把 batch 从 {now} 降到 {new}{basis}",
        basis
    );
    let is_hidden = job.lever(any(Key::Accumulation)).is_some_and(|lever| lever.given.is_some());
    let known = job.count(Key::Accumulation);
    let effective = now.saturating_mul(known.unwrap_or(1).max(1));
    let steps = (effective as f64 / new as f64).round() as u64;
    if !accumulates(facts) || steps == known.unwrap_or(1) {
        return;
    }
    if known.is_none() && is_hidden {
        return step.remark(Some(tr!(
            "accumulate gradients over {steps} times as many steps",
            "把梯度累积步数乘以 {steps}"
        )));
    }
    step.changes.push(Change::count(Key::Accumulation, steps));
    let (action, kept) = (&step.action, new.saturating_mul(steps));
    step.action = match kept == effective {
        true => tr!(
            "{action}, and accumulate over {steps} steps to keep the effective batch",
            "{action}，并把梯度累积设为 {steps} 步，保持等效 batch 不变",
            action
        ),
        false => tr!(
            "{action}, and accumulate over {steps} steps, for an effective batch of {kept} in place of {effective}",
            "{action}，并把梯度累积设为 {steps} 步，等效 batch 从 {effective} 变为 {kept}",
            action
        ),
    };
}

fn fewer_requests(step: &mut Step, facts @ Facts { failure, job, ledger, .. }: &Facts) {
    let (key, new);
    if job.reads_prompts_whole()
        || first_possible(&REMEDY.changes[1..], facts) == [any(Key::PrefillTokens)]
    {
        step.action = tr!("read fewer tokens at once", "减少一次读入的 token 数");
        (key, new) = (Key::PrefillTokens, job.count(Key::PrefillTokens).map(|now| now / 2));
    } else {
        let at_warm_up = ledger.wanted.filter(|_| failure.is(Kind::WarmUp));
        let now =
            job.settings.count(Key::Concurrency).or(at_warm_up).or(job.count(Key::Concurrency));
        step.action = tr!("run fewer requests at once", "减少同时处理的请求数");
        (key, new) = (Key::Concurrency, ledger.fits.or(now.map(|now| now / 2)));
    }
    let new = new.map(|new| step.lower_to(key, new.max(1), facts).0);
    step.changes = vec![new.map_or(Set(key, Half), |new| Change::count(key, new))];
}
