use super::prelude::*;

const PAGE: Page = page! {
    title: "gradients and optimizer state do not fit", "梯度和优化器状态放不下";
    about: "Training with Adam takes about 16 bytes a parameter: the weight, its gradient and two moments. The moments appear at the first step, so the job fails there or in the pass after it.",
        "用 Adam 训练时每个参数约占 16 字节：权重、梯度和两个动量。动量在第一次更新时才分配，所以任务会在那时或紧接着的一步失败。";
    check: "run one step with plain SGD: if that fits, this is the cause",
        "改用普通 SGD 跑一步：如果能跑通，就是这个原因";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[LighterOptimizer, TrainFewerParams, CpuOffload, ShardModel])
        .first_fixes(first_fixes)
        .explains(&[Cause::Activations]);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.in_model_memory {
        return;
    }
    if failure.phase == Some(Phase::Optimizer) {
        // The state is allocated by the first step, so a later one fails for another reason.
        let weight = if job.steps_done > 2 { Faint } else { Sign };
        case.support(Frames, weight).because(tr!(
            "it failed in the optimizer's step, which allocates state the size of the model",
            "失败发生在优化器更新时，它要分配与模型同样大小的状态"
        ));
    }
    case.support_if(Clue::InOptimizerSetup, Sign)
        .because(tr!("it failed setting up the optimizer's state", "失败发生在初始化优化器状态时"));
    let of_weight = memory.shapes.fitting.iter().all(|shape| shape.tensor == Tensor::Weight);
    let gradient =
        memory.shapes.embedding.as_ref().or(memory.shapes.fitting.first().filter(|_| of_weight));
    let trains_weights = !job.uses(Key::Lora) && !job.settings.is_quantized();
    if let Some(shape) = gradient
        .filter(|_| trains_weights && failure.phase == Some(Phase::Backward) && job.steps_done <= 2)
    {
        let sum = arithmetic::factors(ledger, shape);
        case.support_by_shape(Sign, shape).because(tr!(
            "{sum}: a weight's gradient, which no batch changes",
            "{sum}：这是一个权重的梯度，与 batch 无关",
            sum
        ));
    }
    if trains_weights && job.role == Role::Trains {
        case.weigh_runs_for_fixed_size();
    }
    if !trains_weights && failure.phase != Some(Phase::Optimizer) {
        case.doubt(Settings, Faint).because(tr!(
            "only adapters train, and their state is small",
            "只训练适配器，其状态很小"
        ));
    }
    let is_first_step = trains_weights && job.role == Role::Trains && job.steps_done == 0;
    if let Some(shape) = memory
        .shapes
        .common_matrix
        .as_ref()
        .filter(|_| is_first_step && failure.phase == Some(Phase::Backward))
    {
        let sum = arithmetic::factors(ledger, shape);
        case.support(Figures, Hint).because(tr!(
            "{sum}, which is the gradient of one matrix of a common language model",
            "{sum}，正是常见大语言模型一个权重矩阵的梯度",
            sum
        ));
    }
    if is_first_step && clues.has(Clue::SaysBatchIsNoHelp) {
        case.support_if(Clue::SaysInputIsNoHelp, Sign).because(tr!(
            "the reporter says that neither a smaller batch nor a smaller input helped",
            "报告者说减小 batch 和缩小输入都没有用"
        ));
    }
    if let Some(Progress { cite, .. }) =
        job.ran_for(1).filter(|_| job.steps_done == 1 && job.role == Role::Trains && trains_weights)
    {
        case.support_at(Output, Faint, [cite]).because(tr!(
            "the first step fitted, and the optimizer's state came with it",
            "第一步放得下，而优化器状态是在那之后才有的"
        ));
    }
    let cite = job.settings.cite(Key::Params).or(job.settings.cite(Key::Model));
    if let Some(budget) =
        memory.budget.as_ref().filter(|budget| budget.setup().training().is_some())
    {
        let (fixed, room) = (Bytes::about(budget.fixed()), Bytes::about(budget.room));
        if budget.fixed() > budget.room
            && budget.parts().weights < budget.room
            && failure.phase != Some(Phase::Load)
        {
            case.support_at(Figures, Sign, cite).because(tr!(
            "with its gradients and optimizer the model needs {fixed} at any batch size, and there is {room}",
            "连同梯度和优化器，模型无论 batch 多小都需要 {fixed}，而可用的只有 {room}"
        ));
        }
        return;
    }
    let Some(need) = memory.floor.training.filter(|_| job.steps_done <= 2) else {
        return;
    };
    let sum = arithmetic::sum(need);
    match memory.capacity {
        Some(capacity) if need.bytes > capacity && failure.phase != Some(Phase::Load) => {
            // Unless the log says that all parameters train, an adapter may be in use.
            let is_known = job.settings.switch(Key::Lora) == Some(false)
                || job.settings.get(Key::Params).is_some()
                || failure.phase == Some(Phase::Optimizer);
            let (weight, capacity) = (
                if is_known {
                    Sign
                } else if ledger.request_is_large() {
                    Faint
                } else {
                    Hint
                },
                Bytes(capacity),
            );
            case.support_at(Figures, weight, cite).because(tr!(
                "training every parameter with Adam needs {sum}; {capacity} cannot hold that at any batch size",
                "用 Adam 训练全部参数需要 {sum}；无论 batch 多小，{capacity} 都放不下",
                sum
            ));
        }
        _ if failure.phase == Some(Phase::Optimizer) => {
            case.support_at(Figures, Faint, cite).because(tr!(
                "weights, gradients and Adam's state need {sum}",
                "权重、梯度和 Adam 状态需要 {sum}",
                sum
            ));
        }
        _ => {}
    }
}

fn first_fixes(facts: &Facts, memory: &Memory) -> &'static [Fix] {
    if memory.shapes.is_one_huge_matrix {
        &[SmallerModel]
    } else if facts.clues.has(Clue::InForeach) {
        &[LighterOptimizer]
    } else if facts.job.devices > 1 {
        &[ShardModel, CpuOffload, LighterOptimizer]
    } else if memory.floor.gradients_overflow {
        &[TrainFewerParams, Quantize, CpuOffload]
    } else {
        &[]
    }
}
