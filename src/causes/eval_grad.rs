use super::prelude::*;

const PAGE: Page = page! {
    title: "inference is recording gradients", "推理时在记录梯度";
    about: "model.eval() changes dropout and normalisation, and still records the graph for a backward pass. Inference then takes as much memory as training, and more if its outputs are kept.",
        "model.eval() 只改变 dropout 和归一化层，仍会记录计算图。这样推理与训练一样占显存，若再保留输出则更多。";
    check: "print torch.is_grad_enabled() just before the failing call",
        "在失败的调用之前打印 torch.is_grad_enabled()";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[NoGrad]);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.in_model_memory || !job.has(Trait::RecordsGraph) {
        return;
    }
    if clues.has(Clue::UnderNoGrad)
        || failure.phase == Some(Phase::Generate)
        || job.has(Trait::TurnsOffGradients)
        || job.role == Role::Serves
    {
        return case.refute(tr!(
            "this code path already runs without gradients",
            "这条代码路径本来就不记录梯度"
        ));
    }
    // A graph is many small tensors, so it ends with a small request on a full device.
    if memory.usage.is_full == Some(false)
        || ledger.request_is_large()
        || failure.in_phase(&[Phase::Backward, Phase::Optimizer, Phase::Load])
    {
        return;
    }
    let evaluates = failure.phase == Some(Phase::Eval) || clues.has(Clue::SaysInEval);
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
        let trained =
            clues.has(Clue::UnderTraining) || clues.has(Clue::SaysTraining) || job.steps_done > 0;
        let text = tr!(
            "evaluation failed, though it needs less than training unless it records a graph",
            "评估阶段失败；除非记录了计算图，否则评估比训练省内存"
        );
        case.support_at(
            if trained { Hint } else { Faint },
            clues.get(Clue::SaysInEval).or(failure.cite.as_ref()),
        )
        .because(text);
    } else if job.role == Role::Infers {
        let is_script = clues.has(Clue::UnderInferenceScript) && ledger.allocated.is_some();
        case.support(if is_script { Hint } else { Faint }).because(tr!(
            "this looks like inference, and no frame shows no_grad()",
            "看起来是在推理，而调用栈中没有 no_grad()"
        ));
    }
}
