use super::prelude::*;

const PAGE: Page = page! {
    title: "another process holds the memory", "被其他进程占用";
    about: "Part of the device belongs to something else: another user's job, an earlier run that never exited, a notebook or a desktop.",
        "设备的一部分被别的东西占着：别人的任务、没退出的上一次运行、notebook 或桌面环境。";
    check: "run nvidia-smi while the job is not running", "在任务没有运行时执行 nvidia-smi";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[FreeDevice])
    .first_fixes(first_fixes)
    .explains(&[Cause::Weights, Cause::Activations]);

/// The most that a context, its libraries and a desktop plausibly take.
const OVERHEAD: u64 = 2 * GIB;

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, clues, .. } = facts;
    if failure.on_host() {
        return larger_neighbour(facts, case);
    }
    if !failure.on_device() {
        return;
    }
    if failure.is(Kind::UnbalancedDevices) {
        case.support(Message, Strong).because(tr!(
            "the engine found one device much fuller than the others",
            "引擎发现有一张卡比其他卡占用多得多"
        ));
    }
    let is_small_weight = failure.is_loading()
        && facts.ledger.requested.is_some_and(|bytes| bytes < 16 * MIB)
        && facts.ledger.capacity.is_none();
    if is_small_weight && facts.job.has(Trait::BuildsModels) && facts.job.has(Trait::Preallocates) {
        case.support(Figures, Sign).because(tr!(
            "a small layer could not be built, so the framework found next to nothing free",
            "连很小的一层都建不起来，说明框架启动时几乎没有空闲显存"
        ));
    }
    let pool = facts.ledger.room.filter(|_| facts.job.has(Trait::Preallocates));
    if let Some(pool) = pool.filter(|&bytes| bytes < GIB).map(Bytes) {
        case.support(Figures, Strong).because(tr!(
            "only {pool} was left for the framework when it started",
            "框架启动时只剩 {pool} 可用"
        ));
    }
    if facts.runs.has_passed_as_it_is {
        case.support_at(Runs, Hint, []).because(tr!(
            "a run that was no smaller passed, so something besides its settings differs",
            "有一次规模不比它小的运行成功了，说明差别不在配置上"
        ));
    }
    by_the_figures(facts, &memory.usage, case);
    by_the_budget(memory, case);
    by_nvidia_smi(facts, memory, case);
    case.doubt_if(Clue::SaysDeviceWasFree, Fair)
        .because(tr!("the reporter says that the device was free", "报告者说这张卡原本是空闲的"));
    // Where the message has figures, they have told.
    let weight = if memory.usage.unaccounted.is_none() { Sign } else { Hint };
    case.support_if(Clue::SaysSharedDevice, weight).because(tr!(
        "the reporter mentions others on the device",
        "报告者提到这张卡上还有别的任务"
    ));
    if failure.is(Kind::DriverCall)
        && (clues.has(Clue::InFirstDeviceCall) || failure.in_phase(&[Phase::Init, Phase::Load]))
    {
        case.support(Message, Sign).because(tr!(
                "the driver refused while the job was starting, as it does when there is no room for a context",
                "任务刚启动就被驱动拒绝，连上下文都放不下时就会这样"
            ));
    }
    if memory.usage.counts_all_processes {
        let framework = failure.framework.title();
        case.support(Message, Faint).because(tr!(
            "{framework}'s figure for what is allocated includes other processes",
            "{framework} 报告的已分配显存包含其他进程"
        ));
    }
}

fn by_the_figures(facts: &Facts, usage: &Usage, case: &mut Case) {
    let Facts { failure, ledger, measured, .. } = facts;
    let Some(total) = ledger.total else { return };
    let known = usage.other_processes.or(usage.taken_at_start);
    let Some(foreign) = known.or(usage.unaccounted.filter(|_| !usage.has_foreign_pool)) else {
        return;
    };
    let (size, percent) = (Bytes(foreign), percent(foreign, total));
    let weight = match share(foreign, total) {
        _ if foreign <= OVERHEAD
            && (known.is_none() || foreign < GIB)
            && share(foreign, total) < 0.5 =>
        {
            return case.refute(tr!(
                "at most {size} is held by anything else",
                "其他进程至多占用了 {size}"
            ));
        }
        _ if failure.is(Kind::StartupShare) && foreign > OVERHEAD => Strong,
        _ if usage.shortfall.is_some_and(|short| short > foreign) => Faint,
        // On a small card, a desktop and this job's own context can come near that share.
        0.3.. if known.is_none() && foreign < OVERHEAD + GIB && ledger.request_is_large() => Hint,
        0.3.. => Strong,
        0.15.. if known.is_some() => Hint,
        0.1.. => Faint,
        _ => return,
    };
    let was_measured = measured.as_ref().is_some_and(|measured| measured.others == Some(foreign));
    let cite = failure.cite.as_ref().filter(|_| !was_measured);
    case.support_at(Figures, weight, cite).because(match known {
        Some(_) => tr!(
            "other processes hold {size}, {percent}% of the device",
            "其他进程占用了 {size}，即显存的 {percent}%"
        ),
        None => tr!(
            "{size}, {percent}% of the device, is neither free nor this allocator's",
            "有 {size}（显存的 {percent}%）既不空闲，也不属于本进程的分配器"
        ),
    });
}

fn by_the_budget(Memory { budget, usage, .. }: &Memory, case: &mut Case) {
    let is_shared = usage.other_processes.is_some_and(|bytes| bytes > OVERHEAD);
    let Some(alone) = budget.as_ref().filter(|_| is_shared).map(|budget| budget.alone()) else {
        return;
    };
    if alone.fits() && !alone.guesses_input() {
        let need = Bytes::about(alone.needed());
        case.support(Settings, Strong).because(tr!(
            "the job needs {need}, and would fit with the device to itself",
            "任务需要 {need}，独占这张卡就放得下"
        ));
    }
}

/// The table may be from another moment, so it counts only where the message has no figures.
fn by_nvidia_smi(Facts { failure, machine, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    let index = failure.index.unwrap_or(0);
    let gpus = &machine.gpus;
    // A job numbers the devices that it can see from 0, and a reporter pastes the row that matters.
    let Some(gpu) = gpus.iter().find(|gpu| gpu.index == index || gpus.len() == 1) else { return };
    if share(gpu.used, gpu.total) >= 0.5 {
        // A live notebook kernel is itself the holder.
        let is_own = clues.has(Clue::Notebook) && gpu.processes.len() <= 1;
        let weight = if memory.usage.unaccounted.is_some() || is_own { Faint } else { Sign };
        let (used, total) = (Bytes(gpu.used), Bytes(gpu.total));
        case.support_at(Figures, weight, [&gpu.cite]).because(tr!(
            "nvidia-smi shows {used} of {total} in use",
            "nvidia-smi 显示 {total} 中已用 {used}"
        ));
    }
}

/// The kernel kills by score, so the victim may be small beside another process.
fn larger_neighbour(Facts { job, ledger, .. }: &Facts, case: &mut Case) {
    let Some((victim, largest)) =
        ledger.allocated.zip(ledger.holders.iter().max_by_key(|holder| holder.bytes))
    else {
        return;
    };
    if job.has(Trait::KillsByScore) && largest.bytes / 2 > victim {
        let (name, size, victim) =
            (largest.name.as_deref().unwrap_or_default(), Bytes(largest.bytes), Bytes(victim));
        case.support(Figures, Strong).because(tr!(
            "{name} held {size}, and the process that was killed only {victim}",
            "{name} 占用了 {size}，而被杀死的进程只占 {victim}"
        ));
    }
}

fn first_fixes(facts: &Facts, _: &Memory) -> &'static [Fix] {
    if facts.failure.is(Kind::StartupShare) {
        &[FreeDevice, AdjustReservation]
    } else if facts.clues.has(Clue::InCheckpointRead) {
        &[FreeDevice, AssignDevices]
    } else {
        &[]
    }
}
