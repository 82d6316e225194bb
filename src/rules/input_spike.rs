//! One unusually large input, after many that fitted.

use super::prelude::*;

/// By this step a job has allocated all that it keeps.
const SETTLED: u64 = 10;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.in_model_memory()
        || incident.in_phase(&[Phase::Load, Phase::Init, Phase::Optimizer])
    {
        return;
    }
    case.support_if(
        Clue::SaysSomeSamples,
        Strong,
        tr!("the reporter ties it to particular samples", "报告者说问题与特定的样本有关"),
    );
    // Growth explains a late failure of a small request.
    if incident.trend.as_ref().is_some_and(|trend| trend.is_rising) && !incident.request_is_large()
    {
        return;
    }
    let ran = incident.steps_done() >= SETTLED;
    case.support_if(
        Clue::OverlongSample,
        if ran || incident.request_is_large() { Hint } else { Faint },
        tr!(
            "the tokenizer warned of a sample longer than the model's limit",
            "分词器警告过有样本超出模型的长度上限"
        ),
    );
    // A job of fixed shapes that has run for a while can only fail on something new.
    if let Some((step, cite)) = incident.ran_for(SETTLED) {
        case.support_if(
            Clue::SaysSameStep,
            Sign,
            tr!(
                "the reporter says that it fails at the same step each time",
                "报告者说每次都在同一步失败"
            ),
        );
        let (count, is_steady) =
            (step.count, incident.trend.as_ref().is_some_and(|trend| !trend.is_rising));
        let unit = if step.is_epoch { tr!("epoch", "epoch") } else { tr!("step", "step") };
        let weight = match (incident.request_is_large(), is_steady) {
            (true, true) => Strong,
            (true, false) => Hint,
            (false, _) => Faint,
        };
        case.support_at(
            weight,
            [cite],
            tr!(
                "the job ran to {unit} {count} before one request failed",
                "任务一直运行到 {unit} {count} 才有一次申请失败",
                unit
            ),
        );
    }
    let weight = if incident.request_is_large() { Hint } else { Faint };
    case.support_if(
        Clue::SaysLate,
        weight,
        tr!("the reporter says that many steps ran first", "报告者说之前已正常运行了很多步"),
    );
}
