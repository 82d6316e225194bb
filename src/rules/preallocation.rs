//! A reservation made up front leaves too little for the rest.

use super::prelude::*;
use crate::parse::Library;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_device() {
        return;
    }
    if incident.is(Kind::Pool) {
        case.support(
            Sign,
            tr!(
                "what failed is the framework's own pool, not a tensor",
                "分配失败的是框架自己的显存池，而不是某个张量"
            ),
        );
    }
    if incident.has_foreign_pool() {
        case.support_if(
            Clue::PoolTaken,
            Strong,
            tr!(
                "another framework in this process took nearly the whole device when it started",
                "同一进程中的另一个框架启动时占用了几乎全部显存"
            ),
        );
    }
    if incident.is(Kind::StartupShare) {
        case.support(
            Sign,
            tr!(
                "the engine's share of the device is more than is free",
                "引擎要占用的显存比例超过了空闲量"
            ),
        );
    }
    case.support_if(
        Clue::InEngineCache,
        Sign,
        tr!(
            "it failed taking the engine's share of the device for its cache",
            "失败发生在引擎按比例为缓存预留显存时"
        ),
    );
    case.support_if(
        Clue::SaysModelIsNoHelp,
        Sign,
        tr!(
            "the reporter says that the model's size makes no difference",
            "报告者说与模型大小无关"
        ),
    );
    let has_engine = incident.uses(Library::Vllm) || incident.uses(Library::Sglang);
    if has_engine
        && incident.framework == Framework::PyTorch
        && !incident.in_phase(&[Phase::Load, Phase::Init])
    {
        let weight = if incident.is_serving() { Sign } else { Faint };
        let text = tr!(
            "the engine keeps most of the device for its cache, and this request had to fit in the rest",
            "引擎把大部分显存留给了缓存，这次申请只能用剩下的部分"
        );
        case.support_at(
            weight,
            incident.settings.cite(Key::Fraction).or(incident.cite.as_ref()),
            text,
        );
    }
    if incident.is(Kind::Library)
        && matches!(incident.framework, Framework::TensorFlow | Framework::Jax)
    {
        case.support(Sign, tr!("the framework takes nearly the whole device at start, which leaves its libraries none", "框架启动时几乎占满显存，没有给底层库留下空间"));
    }
}
