use super::prelude::*;

const PAGE: Page = page! {
    name: "the memory fraction", "显存比例";
    action: "change how much of the device is reserved", "调整预留显存的比例";
    about: "Raise it when the cache or the capped job has no room. Lower it when something outside the reservation fails. The wrong direction makes things worse.",
        "缓存或受限的任务空间不足时调高；预留范围之外的分配失败时调低。方向错了只会更糟。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .needs_words()
    .changes(&[any(Key::Fraction), LiftCap])
    .tempts(|facts, _| facts.job.role == Role::Serves && !facts.job.has(Trait::PlacesLayers))
    .objection(objection)
    .adapt(adapt);

fn objection(facts: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    let Facts { failure, job, ledger, .. } = facts;
    let is_for_cache = ranking.first() == Some(Cause::KvCache) && !failure.on_host();
    Some(match job.role {
        Role::Serves if failure.is_loading() => tr!(
            "the weights are loaded before any share is taken",
            "权重在按比例预留显存之前就要加载"
        ),
        _ if ranking.first() == Some(Cause::MemoryCap)
            && failure.device == Some(DeviceKind::Cuda)
            && present(facts) >= Some(guess::HIGH_SHARE) =>
        {
            tr!("the job already has nearly the whole device", "任务已经可以使用几乎全部显存")
        }
        _ if is_for_cache && job.number(Key::Fraction) >= Some(guess::HIGH_SHARE) => {
            tr!("the engine already has nearly the whole device", "引擎已经占用了几乎全部显存")
        }
        role if is_for_cache && (role != Role::Serves || job.has(Trait::PlacesLayers)) => {
            tr!("there is no reservation to adjust", "没有可调整的预留比例")
        }
        _ if failure.is(Kind::StartupShare) && ledger.share(ledger.free) < Some(0.15) => {
            tr!("too little of the device is free for an engine", "空闲显存太少，不足以运行引擎")
        }
        _ => return None,
    })
}

fn adapt(step: &mut Step, facts @ Facts { failure, job, .. }: &Facts, memory: &Memory) {
    if memory.usage.has_foreign_pool {
        step.action = tr!(
            "have TensorFlow or JAX take memory only as they need it",
            "让 TensorFlow 或 JAX 按需占用显存"
        );
        step.changes = vec![
            Env("TF_FORCE_GPU_ALLOW_GROWTH", Word("true")),
            Env("XLA_PYTHON_CLIENT_PREALLOCATE", Word("false")),
        ];
        step.direction = Some(Direction::Down);
        return;
    }
    // The knob cuts both ways: up when the reservation is what is too small, down when the rest is.
    let is_watermark = failure.device == Some(DeviceKind::Mps);
    // A cache in RAM fails when more was asked for it than there is.
    let is_up = step.cause == Cause::KvCache && !failure.on_host()
        || step.cause == Cause::MemoryCap
        || is_watermark;
    step.direction = Some(if is_up { Direction::Up } else { Direction::Down });
    let now = present(facts);
    let new = guess::fraction(now, is_up, facts);
    step.action = match (is_up, now) {
        _ if is_watermark => tr!(
            "lift the watermark; the Mac will swap, and may hang",
            "取消水位上限；Mac 会使用交换空间，可能卡死"
        ),
        (false, _) if failure.on_host() => {
            tr!("set aside less RAM for the cache", "减少为 KV 缓存预留的内存")
        }
        (true, Some(now)) => raising(now, new),
        (true, None) => tr!(
            "raise the share of the device that the job may take, if it is lower now",
            "如果当前比例更低，就提高任务可使用的显存比例"
        ),
        (false, Some(now)) => tr!(
            "lower the share of the device from {now} to {new} (an estimate)",
            "把显存比例从 {now} 降到 {new}（估计值）"
        ),
        (false, None) => tr!("reserve less of the device up front", "减少预先占用的显存"),
    };
    let lifts_cap = is_watermark || is_up && job.lever(LiftCap).is_some();
    step.changes = vec![if lifts_cap { LiftCap } else { Set(Key::Fraction, Number(new)) }];
    if is_watermark {
        step.cost = Cost::Slower;
    }
}

/// To a share that the budget has worked out.
pub(super) fn raise(step: &mut Step, new: f64, facts: &Facts) {
    (step.changes, step.direction) = (vec![Set(Key::Fraction, Number(new))], Some(Direction::Up));
    step.action = raising(present(facts).unwrap_or(guess::USUAL_SHARE), new);
}

fn raising(now: f64, new: f64) -> Text {
    tr!("raise the share of the device from {now} to {new}", "把显存比例从 {now} 提高到 {new}")
}

/// The share that the job has now: as it is set, or as its cap shows.
fn present(Facts { job, ledger, .. }: &Facts) -> Option<f64> {
    let capped = ledger
        .limit
        .zip(ledger.total)
        .map(|(limit, total)| (share(limit, total) * 100.0).round() / 100.0);
    job.settings
        .number(Key::Fraction)
        .or(capped)
        .or(job.number(Key::Fraction))
        .filter(|share| (0.0..=1.0).contains(share))
}
