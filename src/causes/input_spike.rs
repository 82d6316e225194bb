use super::prelude::*;

const PAGE: Page = page! {
    title: "one input is much larger than the others", "某个输入比其他的大得多";
    about: "Memory follows the largest input of a batch. A job that has run for many steps fails when an unusually long or large one comes up.",
        "显存占用取决于一个 batch 中最大的输入。已经跑了很多步的任务，遇到特别长或特别大的输入时就会失败。";
    check: "print each batch's shape before the pass, and compare the last with the rest",
        "每步计算前打印 batch 的形状，把最后一个与之前的对比";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[ReduceInput, Chunk, ReduceBatch])
    .explains(&[Cause::Activations, Cause::OversizedTensor]);

/// By this step a job has allocated all that it keeps.
const SETTLED: u64 = 10;

fn signals(facts @ Facts { failure, job, ledger, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.in_model_memory
        || ledger.request_is_corrupt()
        || failure.in_phase(&[Phase::Load, Phase::Init, Phase::Optimizer])
    {
        return;
    }
    case.support_if(Clue::SaysSomeSamples, Strong)
        .because(tr!("the reporter ties it to particular samples", "报告者说问题与特定的样本有关"));
    if facts.runs.has_passed_as_it_is {
        case.support_at(Runs, Hint, []).because(tr!(
            "a run that was no smaller passed, so something besides its settings differs",
            "有一次规模不比它小的运行成功了，说明差别不在配置上"
        ));
    }
    // Growth explains a late failure of a small request.
    if memory.growth.is_rising() == Some(true) && !ledger.request_is_large() {
        return;
    }
    let ran = job.steps_done >= SETTLED;
    if let Some(level) = memory.growth.level.map(Bytes) {
        // A model that waits for its first batch is level too.
        let weight = match (ran, ledger.request_is_large() || memory.growth.jump.is_some()) {
            (true, true) => Sign,
            (false, true) => Fair,
            (_, false) => Faint,
        };
        case.support_at(Measurement, weight, []).because(tr!(
            "measured memory was level at {level} until just before the failure",
            "直到失败前不久，实测显存都稳定在 {level}"
        ));
    }
    case.support_if(
        Clue::OverlongSample,
        if ran || ledger.request_is_large() { Hint } else { Faint },
    )
    .because(tr!(
        "the tokenizer warned of a sample longer than the model's limit",
        "分词器警告过有样本超出模型的长度上限"
    ));
    // A job of fixed shapes that has run for a while can only fail on something new.
    if let Some(Progress { step, cite, .. }) = job.ran_for(SETTLED) {
        case.support_if(Clue::SaysSameStep, Sign).because(tr!(
            "the reporter says that it fails at the same step each time",
            "报告者说每次都在同一步失败"
        ));
        let (count, is_steady) = (step.count, memory.growth.is_rising() == Some(false));
        let unit = if step.is_epoch { tr!("epoch", "epoch") } else { tr!("step", "step") };
        let weight = match (ledger.request_is_large(), is_steady) {
            (true, true) => Strong,
            // No job asks for so much at every step.
            (true, false) if ledger.share(ledger.requested) >= Some(0.25) => Sign,
            (true, false) => Hint,
            (false, _) => Faint,
        };
        case.support_at(Output, weight, [cite]).because(tr!(
            "the job ran to {unit} {count} before one request failed",
            "任务一直运行到 {unit} {count} 才有一次申请失败",
            unit
        ));
    }
    // Steps of training that fitted say nothing of an evaluation's inputs.
    let is_same_work =
        failure.phase != Some(Phase::Eval) || job.role == Role::Infers && job.steps_done > 0;
    let weight = if ledger.request_is_large() && is_same_work { Hint } else { Faint };
    case.support_if(Clue::SaysLate, weight).because(tr!(
        "the reporter says that many steps ran first",
        "报告者说之前已正常运行了很多步"
    ));
}
