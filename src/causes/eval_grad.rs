use super::prelude::*;

const PAGE: Page = page! {
    title: "inference is recording gradients", "推理时在记录梯度";
    about: "model.eval() changes dropout and normalisation, and still records the graph for a backward pass. Inference then takes as much memory as training, and more if its outputs are kept.",
        "model.eval() 只改变 dropout 和归一化层，仍会记录计算图。这样推理与训练一样占显存，若再保留输出则更多。";
    check: "print torch.is_grad_enabled() just before the failing call",
        "在失败的调用之前打印 torch.is_grad_enabled()";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[NoGrad]).explains(&[Cause::Activations]);

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, clues, probe, .. } = facts;
    if !failure.in_model_memory || !job.has(Trait::RecordsGraph) {
        return;
    }
    if clues.has_any(&[Clue::UnderNoGrad, Clue::CodeWithoutGraph])
        || failure.phase == Some(Phase::Generate)
        || job.has(Trait::TurnsOffGradients)
        || job.role == Role::Serves
    {
        return case.refute(tr!(
            "this code path already runs without gradients",
            "这条代码路径本来就不记录梯度"
        ));
    }
    if let Some(probe) = probe.as_ref().filter(|_| job.role == Role::Infers) {
        let saved = probe.graph_of_pass();
        let (weight, saved) = (if probe.is_large(saved) { Strong } else { Fair }, Bytes(saved));
        case.support_if(Clue::PassHasGraph, weight).because(tr!(
            "the model only runs, and yet its pass has saved {saved} for gradients",
            "模型只是在推理，但这次前向计算已为求梯度保存了 {saved}"
        ));
    }
    case.support_if(Clue::UntrainedHasGradients, Sign).because(tr!(
        "the optimizer trains another model, and yet this one's weights ask for gradients",
        "优化器训练的是另一个模型，而这个模型的权重也在求梯度"
    ));
    // A graph is many small tensors, so it ends with a small request on a full device.
    if memory.usage.is_full == Some(false)
        || ledger.request_is_large()
        || failure.in_phase(&[Phase::Backward, Phase::Optimizer, Phase::Load])
    {
        return;
    }
    let follows_training = job.role == Role::Infers && clues.has(Clue::SaysTrainingPassed);
    let evaluates =
        failure.phase == Some(Phase::Eval) || clues.has(Clue::SaysInEval) || follows_training;
    case.support_if(Clue::VolatileIgnored, Sign).because(tr!(
        "volatile=True no longer stops the graph from being recorded",
        "volatile=True 已不能阻止记录计算图"
    ));
    if evaluates || !clues.has(Clue::UnderTraining) {
        case.support_if(Clue::CodeCollectsOutputs, Sign).because(tr!(
            "this line keeps the model's output, and without no_grad() its whole graph",
            "这一行保存了模型的输出；没有 no_grad() 时，整个计算图也会被保留"
        ));
        case.support_if(Clue::CodeEvaluatesWithGrad, Sign).because(tr!(
            "the code calls eval(), which does not stop the graph, and never no_grad()",
            "代码调用了 eval()，但它不会停止记录计算图，也没有用 no_grad()"
        ));
    }
    if evaluates {
        let trained = clues.has(Clue::UnderTraining)
            || clues.has_any(&[Clue::SaysTraining, Clue::SaysTrainingPassed, Clue::SaysInEval])
            || job.steps_done > 0;
        let text = tr!(
            "evaluation failed, though it needs less than training unless it records a graph",
            "评估阶段失败；除非记录了计算图，否则评估比训练省内存"
        );
        case.support_at(
            Frames,
            if trained { Hint } else { Fair },
            clues.get(Clue::SaysInEval).or(failure.cite.as_ref()),
        )
        .because(text);
    } else if job.role == Role::Infers && !clues.has(Clue::PassHasGraph) {
        let is_script = clues.has(Clue::UnderInference) && ledger.allocated.is_some();
        case.support(Frames, if is_script { Usual } else { Faint }).because(tr!(
            "this looks like inference, and no frame shows no_grad()",
            "看起来是在推理，而调用栈中没有 no_grad()"
        ));
    }
}
