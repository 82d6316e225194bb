//! Memory grows from step to step, or an earlier model is still held.

use super::prelude::*;
use crate::parse::Library;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_device() && !incident.on_host() {
        return;
    }
    if incident.is(Kind::BufferCount) {
        case.support(
            Strong,
            tr!(
                "the limit that was met counts buffers, so they are piling up",
                "触及的是缓冲区个数的上限，说明它们在不断累积"
            ),
        );
    }
    measured(incident, case);
    logged(incident, case);
    described(incident, case);
    case.support_if(
        Clue::CodeKeepsGraph,
        Sign,
        tr!(
            "this line stores the loss tensor, and with it the step's whole graph",
            "这一行保存了 loss 张量，连同该步的整个计算图"
        ),
    );
    late_failure(incident, case);
}

fn logged(incident: &Incident, case: &mut Case<'_>) {
    if let Some(trend) = &incident.trend {
        let ([(first, from), (last, to)], count) = (&trend.ends, trend.readings);
        if !trend.is_rising && incident.on_device() {
            case.refute(tr!(
                "the logged memory held steady at {last}",
                "日志中的内存读数稳定在 {last}"
            ));
        } else if trend.is_rising {
            case.support_at(
                Strong,
                [from, to],
                tr!(
                    "the logged memory rose from {first} to {last} over {count} readings",
                    "日志中的内存读数在 {count} 次记录中从 {first} 升到 {last}"
                ),
            );
        }
    }
}

fn described(incident: &Incident, case: &mut Case<'_>) {
    // Loading anything makes memory grow.
    let weight = if is_loading(incident) { Faint } else { Strong };
    case.support_if(
        Clue::SaysGrows,
        weight,
        tr!("the reporter says that memory keeps growing", "报告者说内存在持续增长"),
    );
    case.support_if(
        Clue::CodeRebuildsModel,
        if incident.has(Clue::Notebook) { Strong } else { Hint },
        tr!(
            "a second model is built while the first is still held",
            "第一个模型还没释放，就又创建了第二个"
        ),
    );
    case.support_if(
        Clue::LaterRound,
        // The same weights have been loaded before.
        if incident.is_loading() { Sign } else { Hint },
        tr!(
            "earlier trials or folds fitted in this same process",
            "同一进程中之前的 trial 或 fold 都能跑通"
        ),
    );
    case.support_if(
        Clue::SaysLeak,
        Hint,
        tr!("the reporter suspects a leak", "报告者怀疑有内存泄漏"),
    );
    case.support_if(
        Clue::SaysOnRepeat,
        if incident.has(Clue::Notebook) { Strong } else { Sign },
        tr!(
            "the reporter says that it fails on a later run in the same process",
            "报告者说在同一进程中再次运行时才失败"
        ),
    );
}

/// A small request that fails late had been fitting until then.
fn late_failure(incident: &Incident, case: &mut Case<'_>) {
    if !incident.request_is_large() && !incident.has(Clue::SaysSteady) {
        case.support_if(
            Clue::SaysLate,
            Hint,
            tr!("the reporter says that many steps ran first", "报告者说之前已正常运行了很多步"),
        );
        let is_full = incident.is_full() != Some(false);
        if let Some((_, cite)) = incident.ran_for(100).filter(|_| is_full) {
            case.support_at(
                if incident.on_device() && !incident.uses(Library::Trainer) { Hint } else { Faint },
                [cite],
                tr!("many steps fitted before memory ran out", "内存耗尽之前已有很多步正常完成"),
            );
        }
    }
}

fn is_loading(incident: &Incident) -> bool {
    let reads_data = incident.has(Clue::InDataSet)
        || incident.has(Clue::ReadingData)
        || incident.has(Clue::SaysReadingData);
    incident.is_loading()
        || reads_data
            && incident.on_host()
            && incident.steps_done() < 2
            && !incident.has(Clue::SaysLate)
}

fn measured(incident: &Incident, case: &mut Case<'_>) {
    let Some(rate) = incident.measured.as_ref().and_then(|measured| measured.growth()) else {
        return;
    };
    // A job that dies in its first pass, or while loading, has also done nothing but grow.
    let is_starting =
        is_loading(incident) || incident.in_model_memory() && incident.steps_done() < 2;
    let rate = Bytes(rate as u64);
    case.support_at(
        if is_starting { Faint } else { Strong },
        [],
        tr!("measured memory rose steadily, by {rate} a second", "实测内存稳定上升，每秒 {rate}"),
    );
}
