//! Evaluation gathers all of its predictions.

use super::prelude::*;
use crate::vocab::Cite;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    case.support_if(
        Clue::InGather,
        Strong,
        tr!(
            "it failed joining this batch's predictions to all the earlier ones",
            "失败发生在把本批预测结果与之前所有结果拼接时"
        ),
    );
    let grows = incident.clue(Clue::SaysGrows);
    if let Some(cite) = grows
        .filter(|&cite| incident.clue(Clue::SaysInEval).is_some_and(|said| said.line == cite.line))
    {
        case.support_at(
            Strong,
            [cite],
            tr!(
                "the reporter says that memory grows during evaluation",
                "报告者说评估过程中内存不断增长"
            ),
        );
    }
    let in_evaluation = |(_, cite): &&(_, Cite)| {
        incident.clue(Clue::Evaluating).is_some_and(|bar| bar.line == cite.line)
    };
    let progress = incident
        .progress
        .as_ref()
        .filter(in_evaluation)
        .filter(|(step, _)| step.count >= 10 && !incident.request_is_large());
    if let Some((step, cite)) = progress {
        let count = step.count;
        case.support_at(
            Sign,
            [cite],
            tr!(
                "{count} batches of the evaluation fitted before memory ran out",
                "评估跑完 {count} 个 batch 之后才耗尽内存"
            ),
        );
    }
    if incident.is_kill() {
        case.support_if(
            Clue::Evaluating,
            Hint,
            tr!("the job was killed in the middle of an evaluation", "任务在评估途中被杀死"),
        );
    }
}
