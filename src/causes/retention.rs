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
    .better_check(better_check)
    .explains(&[Cause::Weights, Cause::Activations, Cause::HostData, Cause::MemoryCap]);

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, .. } = facts;
    if !failure.on_device() && !failure.on_host() {
        return;
    }
    if failure.is(Kind::BufferCount) {
        case.support(Message, Strong).because(tr!(
            "the limit that was met counts buffers, so they are piling up",
            "触及的是缓冲区个数的上限，说明它们在不断累积"
        ));
    }
    if let Some((batch, steps)) = facts.runs.failed_sooner_at {
        let own = facts.job.steps_done;
        case.support_at(Runs, Strong, []).because(tr!("it failed after {steps} steps at a batch of {batch}, and after {own} at this smaller one", "batch 为 {batch} 时跑了 {steps} 步就失败，而这次更小的 batch 跑了 {own} 步"));
    }
    probed(facts, case);
    measured(facts, memory, case);
    logged(facts, memory, case);
    described(facts, case);
    case.support_if(Clue::CodeKeepsGraph, Sign).because(tr!(
        "this line stores the loss tensor, and with it the step's whole graph",
        "这一行保存了 loss 张量，连同该步的整个计算图"
    ));
    case.support_if(Clue::CodeRetainsGraph, Usual).because(tr!(
        "retain_graph=True keeps a step's graph after its backward pass",
        "retain_graph=True 会在反向传播之后继续保留计算图"
    ));
    late_failure(facts, memory, case);
}

fn probed(Facts { failure, job, ledger, clues, probe, .. }: &Facts, case: &mut Case) {
    let Some(probe) = probe else { return };
    let in_notebook = clues.has(Clue::Notebook);
    if let Some(leak) = probe.leak() {
        let holds = arithmetic::holding(leak);
        // With no model, it is how any data set is read.
        let weight = if job.probed.is_some() { Strong } else { Fair };
        case.support_at(Measurement, weight, [&leak.cite]).because(tr!(
            "{holds}, and grows with each step",
            "{holds}，而且每一步都在增长",
            holds
        ));
    } else if let Some(other) = probe.largest().filter(|variable| variable.is_model) {
        let holds = arithmetic::holding(other);
        // A program mostly needs each model that it has, as a teacher or a reference.
        case.support_at(Measurement, if in_notebook { Strong } else { Fair }, [&other.cite])
            .because(tr!(
                "{holds}, and is not the model that ran",
                "{holds}，而它并不是正在运行的模型",
                holds
            ));
    } else if let Some(kept) =
        probe.largest().filter(|kept| kept.graph.is_none() && failure.in_model_memory)
    {
        let holds = arithmetic::holding(kept);
        // In RAM it is more often the data set.
        case.support_at(Measurement, if failure.on_device() { Sign } else { Hint }, [&kept.cite])
            .because(tr!(
                "{holds}, outside the model's pass",
                "{holds}，它不属于模型的这次计算",
                holds
            ));
    } else if in_notebook && probe.is_mostly_unfound() {
        let gone = Bytes(probe.unfound);
        // A backward pass, and an expression's large parts, are freed as the error is raised.
        let is_own = failure.phase == Some(Phase::Backward) || ledger.request_is_large();
        case.support(Measurement, if is_own { Faint } else { Sign }).because(tr!(
            "no variable has {gone} of what was in use; an earlier cell's error can keep its tensors",
            "当时占用的内存中有 {gone} 不属于任何变量；之前单元格的报错可能还保留着它的张量"
        ));
    }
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
            // A job that logs as it starts has also done nothing but grow.
            let has_run =
                trend.series.by_step || facts.job.steps_done >= 2 || trend.series.ends[0].0 > 0.0;
            case.support_at(Output, if has_run { Strong } else { Fair }, [from, to]).because(tr!(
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
    if failure.in_model_memory && !facts.ledger.request_is_large() {
        case.support_if(Clue::UnderSearch, Hint).because(tr!(
            "a search builds one model after another in the same process",
            "超参数搜索会在同一进程里接连构建多个模型"
        ));
    }
    case.support_if(Clue::SaysLeak, Hint)
        .because(tr!("the reporter suspects a leak", "报告者怀疑有内存泄漏"));
    let weight = match clues.has(Clue::Notebook) {
        true => Strong,
        false if facts.ledger.share(facts.ledger.requested) > Some(0.1) => Hint,
        false => Sign,
    };
    case.support_if(Clue::SaysOnRepeat, weight).because(tr!(
        "the reporter says that it fails on a later run in the same process",
        "报告者说在同一进程中再次运行时才失败"
    ));
}

/// A small request that fails late had been fitting until then.
fn late_failure(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, clues, .. } = facts;
    if !ledger.request_is_large() && !clues.has(Clue::SaysSteady) {
        // Steps of training that fitted say nothing of an evaluation.
        let is_other_work = failure.phase == Some(Phase::Eval) && clues.has(Clue::SaysTraining);
        case.support_if(Clue::SaysLate, if is_other_work { Faint } else { Hint }).because(tr!(
            "the reporter says that many steps ran first",
            "报告者说之前已正常运行了很多步"
        ));
        let is_full = memory.usage.is_full != Some(false);
        if let Some(Progress { cite, .. }) = job.ran_for(100).filter(|_| is_full) {
            case.support_at(
                Output,
                match failure.on_device() {
                    true if job.has(Trait::KeepsNoLosses) => Faint,
                    true => Hint,
                    false => Usual,
                },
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
    // Tensors can still pile up within what an allocator has reserved.
    if let Some(level) = memory.growth.level.map(Bytes) {
        case.doubt(Measurement, Hint)
            .because(tr!("measured memory was level at {level}", "实测显存稳定在 {level}"));
    }
    let Some(rate) = memory.growth.rate.map(Bytes) else {
        return;
    };
    // A job that dies in its first pass, or while loading, has also done nothing but grow.
    let weight = match facts.failure.in_model_memory && facts.job.steps_done < 2 {
        _ if is_loading(facts) => Faint,
        // On a device a pass is over too soon for that.
        true if facts.failure.on_device() => Sign,
        true => Faint,
        false => Strong,
    };
    case.support_at(Measurement, weight, []).because(tr!(
        "measured memory rose steadily, by {rate} a second",
        "实测内存稳定上升，每秒 {rate}"
    ));
}

/// Outputs that are kept hold their graphs too, unless gradients are off.
fn first_fixes(
    Facts { failure, job, clues, probe, .. }: &Facts,
    memory: &Memory,
) -> &'static [Fix] {
    let records = job.has(Trait::RecordsGraph)
        && !job.has(Trait::TurnsOffGradients)
        && !clues.has(Clue::UnderNoGrad);
    let only_runs = job.role == Role::Infers
        || job.role == Role::Unknown && failure.phase == Some(Phase::Forward);
    let grew = match probe.as_ref().and_then(Probe::leak) {
        Some(leak) if !leak.is_mostly_graph() => return &[],
        Some(_) => true,
        None => memory.growth.rate.is_some() || memory.growth.is_rising() == Some(true),
    };
    match (records && only_runs, grew) {
        (true, true) => &[NoGrad],
        (true, false) => &[ReleaseReferences, NoGrad],
        (false, _) => &[],
    }
}

fn better_check(facts: &Facts, memory: &Memory) -> Option<Text> {
    let Words::Code(reading) = facts.job.lever(Change::ReadMemory)?.row.words else {
        return None;
    };
    if let Some(name) = facts.probe.as_ref().and_then(Probe::leak).map(|leak| &leak.name) {
        return Some(tr!(
            "empty {name} after each step: if the job then runs, this is the cause",
            "每一步之后清空 {name}：如果任务能运行，就是这个原因"
        ));
    }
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
