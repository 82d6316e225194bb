//! Gradients and optimizer state do not fit where the model trains.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.in_model_memory() {
        return;
    }
    if incident.phase == Some(Phase::Optimizer) {
        // The state is allocated by the first step, so a later one fails for another reason.
        let weight = if incident.steps_done() > 2 { Faint } else { Sign };
        case.support(
            weight,
            tr!(
                "it failed in the optimizer's step, which allocates state the size of the model",
                "失败发生在优化器更新时，它要分配与模型同样大小的状态"
            ),
        );
    }
    case.support_if(
        Clue::InOptimizerSetup,
        Sign,
        tr!("it failed setting up the optimizer's state", "失败发生在初始化优化器状态时"),
    );
    let Some(need) = incident.training_need().filter(|_| incident.steps_done() <= 2) else {
        return;
    };
    let sum = &need.text;
    let cite = incident.settings.cite(Key::Params).or(incident.settings.cite(Key::Model));
    match incident.capacity() {
        Some(capacity) if need.bytes > capacity && incident.phase != Some(Phase::Load) => {
            // Unless the log says that all parameters train, an adapter may be in use.
            let is_known = incident.settings.switch(Key::Lora) == Some(false)
                || incident.settings.get(Key::Params).is_some()
                || incident.phase == Some(Phase::Optimizer);
            let (weight, capacity) = (
                if is_known {
                    Sign
                } else if incident.request_is_large() {
                    Faint
                } else {
                    Hint
                },
                Bytes(capacity),
            );
            case.support_at(weight, cite, tr!(
                "training every parameter with Adam needs {sum}; {capacity} cannot hold that at any batch size",
                "用 Adam 训练全部参数需要 {sum}；无论 batch 多小，{capacity} 都放不下",
                sum
            ));
        }
        _ if incident.phase == Some(Phase::Optimizer) => {
            case.support_at(
                Faint,
                cite,
                tr!(
                    "weights, gradients and Adam's state need {sum}",
                    "权重、梯度和 Adam 状态需要 {sum}",
                    sum
                ),
            );
        }
        _ => {}
    }
}
