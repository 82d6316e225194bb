use super::prelude::*;
use crate::memory::guess::HIGH_SHARE;

const PAGE: Page = page! {
    title: "a reservation made up front leaves too little", "预先占用的显存太多，剩下的不够用";
    about: "TensorFlow, JAX, old Paddle and inference engines take most of the device when they start. Whatever must live outside that pool then fails, however small.",
        "TensorFlow、JAX、旧版 Paddle 和推理引擎启动时就占用大部分显存。必须放在这个池之外的东西，再小也会分配失败。";
    check: "run nvidia-smi right after start-up, before any work",
        "启动后、开始计算前执行 nvidia-smi";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[AdjustReservation]).first_fixes(first_fixes);

/// So small a share leaves plenty.
const LOW_SHARE: f64 = 0.2;

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.on_device() {
        return;
    }
    if failure.is(Kind::Pool) {
        case.support(Message, Sign).because(tr!(
            "what failed is the framework's own pool, not a tensor",
            "分配失败的是框架自己的显存池，而不是某个张量"
        ));
    }
    if memory.usage.has_foreign_pool {
        case.support_at(
            Figures,
            Strong,
            clues.get(Clue::PoolTaken).or(clues.get(Clue::BesidePool)),
        )
        .because(tr!(
            "another framework in this process took nearly the whole device when it started",
            "同一进程中的另一个框架启动时占用了几乎全部显存"
        ));
    }
    if failure.is(Kind::StartupShare) {
        case.support(Message, Sign).because(tr!(
            "the engine's share of the device is more than is free",
            "引擎要占用的显存比例超过了空闲量"
        ));
    }
    case.support_if(Clue::InEngineCache, Sign).because(tr!(
        "it failed taking the engine's share of the device for its cache",
        "失败发生在引擎按比例为缓存预留显存时"
    ));
    case.support_if(Clue::SaysModelIsNoHelp, Sign).because(tr!(
        "the reporter says that the model's size makes no difference",
        "报告者说与模型大小无关"
    ));
    if job.has(Trait::ReservesShare) && !failure.in_phase(&[Phase::Load, Phase::Init]) {
        let weight = match job.role {
            // With no frame, a small or unstated request may be one of the weights.
            Role::Serves
                if failure.phase.is_none()
                    && !ledger.request_is_large()
                    && !clues.has(Clue::SaysUnderLoad) =>
            {
                Usual
            }
            Role::Serves => Sign,
            _ => Faint,
        };
        let text = tr!(
            "the engine keeps most of the device for its cache, and this request had to fit in the rest",
            "引擎把大部分显存留给了缓存，这次申请只能用剩下的部分"
        );
        case.support_at(
            Settings,
            weight,
            job.settings.cite(Key::Fraction).or(failure.cite.as_ref()),
        )
        .because(text);
    }
    if let Some(share @ 0.5..=1.0) = job.settings.number(Key::Fraction)
        && job.role == Role::Trains
        && job.has(Trait::RunsEngine)
        && job.lever(any(Key::Fraction)).is_some()
        && !job.uses(Key::Offload)
    {
        case.support_at(Settings, Sign, job.settings.cite(Key::Fraction)).because(tr!("the engine beside the trainer keeps {share} of the device, and training has only the rest", "与训练同卡的推理引擎占了 {share} 的显存，训练只能用剩下的部分"));
    }
    if let Some(share @ ..LOW_SHARE) =
        job.settings.number(Key::Fraction).filter(|_| !failure.is(Kind::StartupShare))
    {
        case.doubt(Settings, Usual)
            .because(tr!("the engine's share is only {share}", "引擎的显存比例只有 {share}"));
    }
    let share = job
        .settings
        .number(Key::Fraction)
        .filter(|_| job.role == Role::Serves && !failure.is_loading());
    if let Some(share @ HIGH_SHARE..=1.0) =
        share.filter(|_| !failure.is_any(&[Kind::KvCache, Kind::ContextTooLong]))
    {
        case.support_at(Settings, Sign, job.settings.cite(Key::Fraction)).because(tr!(
            "the engine takes {share} of the device, which leaves next to nothing for the rest",
            "引擎占了 {share} 的显存，几乎没有给其他用途留下空间"
        ));
    }
    if failure.is(Kind::Library) && job.has(Trait::Preallocates) {
        case.support(Message, Sign).because(tr!(
            "the framework takes nearly the whole device at start, which leaves its libraries none",
            "框架启动时几乎占满显存，没有给底层库留下空间"
        ));
    }
}

fn first_fixes(facts: &Facts, _: &Memory) -> &'static [Fix] {
    let has_started = (facts.job.role == Role::Serves || facts.job.has(Trait::RunsEngine))
        && !facts.failure.is(Kind::StartupShare);
    if has_started { &[AdjustReservation, ReduceBatch] } else { &[] }
}
