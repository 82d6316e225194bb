//! Inference records a graph for a backward pass that never comes.

use super::prelude::*;
use crate::parse::Library;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.in_model_memory()
        || !matches!(incident.framework, Framework::PyTorch | Framework::Paddle)
    {
        return;
    }
    let is_managed = [
        Library::Lightning,
        Library::Trainer,
        Library::ComfyUi,
        Library::WebUi,
        Library::Ultralytics,
    ]
    .iter()
    .any(|&library| incident.uses(library));
    if incident.has(Clue::UnderNoGrad)
        || incident.phase == Some(Phase::Generate)
        || is_managed
        || incident.is_serving()
    {
        return case.refute(tr!(
            "this code path already runs without gradients",
            "这条代码路径本来就不记录梯度"
        ));
    }
    // A graph is many small tensors, so it ends with a small request on a full device.
    let is_full = incident.is_full() != Some(false);
    if !is_full
        || incident.request_is_large()
        || incident.in_phase(&[Phase::Backward, Phase::Optimizer, Phase::Load])
    {
        return;
    }
    let evaluates = incident.phase == Some(Phase::Eval) || incident.has(Clue::SaysInEval);
    case.support_if(
        Clue::VolatileIgnored,
        Sign,
        tr!(
            "volatile=True no longer stops the graph from being recorded",
            "volatile=True 已不能阻止记录计算图"
        ),
    );
    if evaluates || !incident.has(Clue::UnderTraining) {
        case.support_if(
            Clue::CodeCollectsOutputs,
            Sign,
            tr!(
                "this line keeps the model's output, and without no_grad() its whole graph",
                "这一行保存了模型的输出；没有 no_grad() 时，整个计算图也会被保留"
            ),
        );
        case.support_if(
            Clue::CodeEvaluatesWithGrad,
            Sign,
            tr!(
                "the code calls eval(), which does not stop the graph, and never no_grad()",
                "代码调用了 eval()，但它不会停止记录计算图，也没有用 no_grad()"
            ),
        );
    }
    if evaluates {
        let trained = incident.has(Clue::UnderTraining)
            || incident.has(Clue::SaysTraining)
            || incident.steps_done() > 0;
        let text = tr!(
            "evaluation failed, though it needs less than training unless it records a graph",
            "评估阶段失败；除非记录了计算图，否则评估比训练省内存"
        );
        case.support_at(
            if trained { Hint } else { Faint },
            incident.clue(Clue::SaysInEval).or(incident.cite.as_ref()),
            text,
        );
    } else if incident.is_training() == Some(false) {
        let is_script =
            incident.has(Clue::UnderInferenceScript) && incident.bytes(Field::Allocated).is_some();
        case.support(
            if is_script { Hint } else { Faint },
            tr!(
                "this looks like inference, and no frame shows no_grad()",
                "看起来是在推理，而调用栈中没有 no_grad()"
            ),
        );
    }
}
