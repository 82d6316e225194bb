use super::prelude::*;

const PAGE: Page = page! {
    title: "one input is much larger than the others", "某个输入比其他的大得多";
    about: "Memory follows the largest input of a batch. A job that has run for many steps fails when an unusually long or large one comes up.",
        "显存占用取决于一个 batch 中最大的输入。已经跑了很多步的任务，遇到特别长或特别大的输入时就会失败。";
    check: "print each batch's shape before the pass, and compare the last with the rest",
        "每步计算前打印 batch 的形状，把最后一个与之前的对比";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[ReduceInput, Chunk, ReduceBatch]);

/// By this step a job has allocated all that it keeps.
const SETTLED: u64 = 10;

fn signals(Facts { failure, job, ledger, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.in_model_memory || failure.in_phase(&[Phase::Load, Phase::Init, Phase::Optimizer]) {
        return;
    }
    case.support_if(Clue::SaysSomeSamples, Strong)
        .because(tr!("the reporter ties it to particular samples", "报告者说问题与特定的样本有关"));
    // Growth explains a late failure of a small request.
    if memory.growth.is_rising() == Some(true) && !ledger.request_is_large() {
        return;
    }
    let ran = job.steps_done >= SETTLED;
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
            (true, false) => Hint,
            (false, _) => Faint,
        };
        case.support_at(weight, [cite]).because(tr!(
            "the job ran to {unit} {count} before one request failed",
            "任务一直运行到 {unit} {count} 才有一次申请失败",
            unit
        ));
    }
    let weight = if ledger.request_is_large() { Hint } else { Faint };
    case.support_if(Clue::SaysLate, weight).because(tr!(
        "the reporter says that many steps ran first",
        "报告者说之前已正常运行了很多步"
    ));
}
