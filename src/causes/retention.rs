use super::prelude::*;

const PAGE: Page = page! {
    title: "memory is kept from step to step", "占用逐步累积，没有释放";
    about: "Something holds on to tensors: a list of losses with their graphs, cached outputs, or an earlier model that a variable or a notebook still refers to. A smaller batch only delays the failure.",
        "有东西一直引用着张量：带计算图的 loss 列表、缓存的输出，或仍被变量或 notebook 引用的旧模型。减小 batch 只会推迟失败。";
    check: "log the memory in use every few steps: after the second it should stay flat to the end",
        "每隔几步记录一次占用：第二步之后应一直保持平稳";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[ReleaseReferences])
    .first_fixes(first_fixes)
    .better_check(better_check);

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, .. } = facts;
    if !failure.on_device() && !failure.on_host() {
        return;
    }
    if failure.is(Kind::BufferCount) {
        case.support(Strong).because(tr!(
            "the limit that was met counts buffers, so they are piling up",
            "触及的是缓冲区个数的上限，说明它们在不断累积"
        ));
    }
    measured(facts, memory, case);
    logged(facts, memory, case);
    described(facts, case);
    case.support_if(Clue::CodeKeepsGraph, Sign).because(tr!(
        "this line stores the loss tensor, and with it the step's whole graph",
        "这一行保存了 loss 张量，连同该步的整个计算图"
    ));
    late_failure(facts, memory, case);
}

fn logged(facts: &Facts, memory: &Memory, case: &mut Case) {
    if let Some(trend) = &memory.growth.trend {
        let ([(first, from), (last, to)], count) =
            (&trend.series.ends, trend.series.readings.len());
        let [first, last] = [*first, *last].map(|value| match trend.series.has_unit {
            true => Bytes(value as u64).to_string(),
            false => value.to_string(),
        });
        if !trend.is_rising && facts.failure.on_device() {
            case.refute(tr!(
                "the logged memory held steady at {last}",
                "日志中的内存读数稳定在 {last}"
            ));
        } else if trend.is_rising {
            case.support_at(Strong, [from, to]).because(tr!(
                "the logged memory rose from {first} to {last} over {count} readings",
                "日志中的内存读数在 {count} 次记录中从 {first} 升到 {last}"
            ));
        }
    }
}

fn described(facts: &Facts, case: &mut Case) {
    let Facts { failure, clues, .. } = facts;
    // Loading anything makes memory grow.
    let weight = if is_loading(facts) { Faint } else { Strong };
    case.support_if(Clue::SaysGrows, weight)
        .because(tr!("the reporter says that memory keeps growing", "报告者说内存在持续增长"));
    case.support_if(Clue::CodeRebuildsModel, if clues.has(Clue::Notebook) { Strong } else { Hint })
        .because(tr!(
            "a second model is built while the first is still held",
            "第一个模型还没释放，就又创建了第二个"
        ));
    // The same weights have been loaded before.
    case.support_if(Clue::LaterRound, if failure.is_loading() { Sign } else { Hint }).because(tr!(
        "earlier trials or folds fitted in this same process",
        "同一进程中之前的 trial 或 fold 都能跑通"
    ));
    case.support_if(Clue::SaysLeak, Hint)
        .because(tr!("the reporter suspects a leak", "报告者怀疑有内存泄漏"));
    case.support_if(Clue::SaysOnRepeat, if clues.has(Clue::Notebook) { Strong } else { Sign })
        .because(tr!(
            "the reporter says that it fails on a later run in the same process",
            "报告者说在同一进程中再次运行时才失败"
        ));
}

/// A small request that fails late had been fitting until then.
fn late_failure(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, clues, .. } = facts;
    if !ledger.request_is_large() && !clues.has(Clue::SaysSteady) {
        case.support_if(Clue::SaysLate, Hint).because(tr!(
            "the reporter says that many steps ran first",
            "报告者说之前已正常运行了很多步"
        ));
        let is_full = memory.usage.is_full != Some(false);
        if let Some(Progress { cite, .. }) = job.ran_for(100).filter(|_| is_full) {
            case.support_at(
                if failure.on_device() && !job.has(Trait::KeepsNoLosses) { Hint } else { Faint },
                [cite],
            )
            .because(tr!(
                "many steps fitted before memory ran out",
                "内存耗尽之前已有很多步正常完成"
            ));
        }
    }
}

fn is_loading(Facts { failure, job, clues, .. }: &Facts) -> bool {
    let reads_data = clues.has_any(&[Clue::InDataSet, Clue::ReadingData, Clue::SaysReadingData]);
    failure.is_loading()
        || reads_data && failure.on_host() && job.steps_done < 2 && !clues.has(Clue::SaysLate)
}

fn measured(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Some(rate) = memory.growth.rate.map(Bytes) else {
        return;
    };
    // A job that dies in its first pass, or while loading, has also done nothing but grow.
    let is_starting =
        is_loading(facts) || facts.failure.in_model_memory && facts.job.steps_done < 2;

    case.support_at(if is_starting { Faint } else { Strong }, []).because(tr!(
        "measured memory rose steadily, by {rate} a second",
        "实测内存稳定上升，每秒 {rate}"
    ));
}

/// Outputs that are kept hold their graphs too, unless gradients are off.
fn first_fixes(Facts { failure, job, clues, .. }: &Facts, memory: &Memory) -> &'static [Fix] {
    let records = job.has(Trait::RecordsGraph)
        && !job.has(Trait::TurnsOffGradients)
        && !clues.has(Clue::UnderNoGrad);
    let only_runs =
        matches!(job.role, Role::Infers | Role::Unknown) && failure.phase == Some(Phase::Forward);
    if records
        && only_runs
        && (memory.growth.rate.is_some() || memory.growth.is_rising() == Some(true))
    {
        &[NoGrad]
    } else {
        &[]
    }
}

fn better_check(facts: &Facts, memory: &Memory) -> Option<Text> {
    let Words::Code(reading) = facts.job.lever(Change::ReadMemory)?.row.words else {
        return None;
    };
    let repeats = [Clue::LaterRound, Clue::CodeRebuildsModel, Clue::SaysOnRepeat];
    Some(if memory.growth.is_rising() == Some(true) {
        tr!(
            "print {reading} after each part of a step, to find the part that keeps memory",
            "在一步的各个环节之后打印 {reading}，找出是哪一处留下了内存"
        )
    } else if facts.clues.has_any(&repeats) {
        tr!(
            "print {reading} before each run starts: it should be the same every time",
            "每次运行开始前打印 {reading}：每次都应相同"
        )
    } else {
        tr!(
            "log {reading} every few steps: after the second it should stay flat to the end",
            "每隔几步记录一次 {reading}：第二步之后应一直保持平稳"
        )
    })
}
