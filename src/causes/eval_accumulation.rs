use super::prelude::*;

const PAGE: Page = page! {
    title: "evaluation gathers all its predictions", "评估时累积了所有预测结果";
    about: "To compute metrics, an evaluation loop joins the logits of every batch. For a language model that is samples × length × vocabulary.",
        "为了计算指标，评估循环会把每个 batch 的 logits 拼接起来。对语言模型来说就是样本数 × 长度 × 词表大小。";
    check: "evaluate on a tenth of the samples: if that fits, this is the cause",
        "只用十分之一的样本评估：如果能跑通，就是这个原因";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[OffloadPredictions]).explains(&[
    Cause::Retention,
    Cause::InputSpike,
    Cause::Activations,
]);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, _: &Memory, case: &mut Case) {
    case.support_if(Clue::InGather, Strong).because(tr!(
        "it failed joining this batch's predictions to all the earlier ones",
        "失败发生在把本批预测结果与之前所有结果拼接时"
    ));
    if failure.phase == Some(Phase::Eval) || clues.has(Clue::SaysLate) {
        case.support_if(Clue::SaysMetrics, Sign).because(tr!(
            "a metric needs the predictions of the whole evaluation",
            "计算指标需要整个评估过程的预测结果"
        ));
    }
    let grows = clues.get(Clue::SaysGrows);
    if let Some(cite) =
        grows.filter(|&cite| clues.get(Clue::SaysInEval).is_some_and(|said| said.line == cite.line))
    {
        case.support_at(Prose, Strong, [cite]).because(tr!(
            "the reporter says that memory grows during evaluation",
            "报告者说评估过程中内存不断增长"
        ));
    }
    let progress = job.progress.as_ref().filter(|Progress { step, cite, .. }| {
        let in_evaluation = clues.get(Clue::Evaluating).is_some_and(|bar| bar.line == cite.line);
        in_evaluation && step.count >= 10 && !ledger.request_is_large()
    });
    if let Some(Progress { step, cite, .. }) = progress {
        let count = step.count;
        case.support_at(Output, Sign, [cite]).because(tr!(
            "{count} batches of the evaluation fitted before memory ran out",
            "评估跑完 {count} 个 batch 之后才耗尽内存"
        ));
    }
    if failure.is_kill() {
        case.support_if(Clue::Evaluating, Hint).because(tr!(
            "the job was killed in the middle of an evaluation",
            "任务在评估途中被杀死"
        ));
    }
}
