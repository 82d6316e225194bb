//! Another process holds the memory.

use super::prelude::*;
use crate::vocab::{percent, share};

/// The most that a context, its libraries and a desktop plausibly take.
const OVERHEAD: u64 = 2 * GIB;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if incident.on_host() {
        return larger_neighbour(incident, case);
    }
    if !incident.on_device() {
        return;
    }
    if incident.is(Kind::UnbalancedDevices) {
        case.support(
            Strong,
            tr!(
                "the engine found one device much fuller than the others",
                "引擎发现有一张卡比其他卡占用多得多"
            ),
        );
    }
    by_the_figures(incident, case);
    by_nvidia_smi(incident, case);
    case.support_if(
        Clue::SaysSharedDevice,
        Hint,
        tr!("the reporter mentions others on the device", "报告者提到这张卡上还有别的任务"),
    );
    if incident.is(Kind::DriverCall)
        && (incident.has(Clue::InFirstDeviceCall) || incident.in_phase(&[Phase::Init, Phase::Load]))
    {
        case.support(
            Sign,
            tr!(
                "the driver refused while the job was starting, as it does when there is no room for a context",
                "任务刚启动就被驱动拒绝，连上下文都放不下时就会这样"
            ),
        );
    }
    if incident.counts_all_processes() {
        case.support(
            Faint,
            tr!(
                "Paddle's figure for what is allocated includes other processes",
                "Paddle 报告的已分配显存包含其他进程"
            ),
        );
    }
}

fn by_the_figures(incident: &Incident, case: &mut Case<'_>) {
    let Some(total) = incident.bytes(Field::Total) else { return };
    let at_start = || {
        total.checked_sub(incident.bytes(Field::Free)?).filter(|_| incident.is(Kind::StartupShare))
    };
    let before_start = || total.checked_sub(incident.bytes(Field::FreeAtStart)?);
    let known = incident.other_processes().or_else(at_start).or_else(before_start);
    let Some(foreign) = known.or(incident.unaccounted().filter(|_| !incident.has_foreign_pool()))
    else {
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
        _ if incident.is(Kind::StartupShare) && foreign > OVERHEAD => Strong,
        _ if incident.shortfall().is_some_and(|short| short > foreign) => Faint,
        // On a small card, a desktop and this job's own context can come near that share.
        0.3.. if known.is_none() && foreign < OVERHEAD + GIB && incident.request_is_large() => Hint,
        0.3.. => Strong,
        0.15.. if known.is_some() => Hint,
        0.1.. => Faint,
        _ => return,
    };
    case.support(
        weight,
        match known {
            Some(_) => tr!(
                "other processes hold {size}, {percent}% of the device",
                "其他进程占用了 {size}，即显存的 {percent}%"
            ),
            None => tr!(
                "{size}, {percent}% of the device, is neither free nor this allocator's",
                "有 {size}（显存的 {percent}%）既不空闲，也不属于本进程的分配器"
            ),
        },
    );
}

/// The table may be from another moment, so it counts only where the message has no figures.
fn by_nvidia_smi(incident: &Incident, case: &mut Case<'_>) {
    let index = incident.count(Field::Index).unwrap_or(0);
    let gpus = &incident.machine.gpus;
    // A job numbers the devices that it can see from 0, and a reporter pastes the row that matters.
    let Some(gpu) = gpus.iter().find(|gpu| gpu.index == index || gpus.len() == 1) else { return };
    if share(gpu.used, gpu.total) >= 0.5 {
        // A live notebook kernel is itself the holder.
        let is_own = incident.has(Clue::Notebook) && gpu.processes.len() <= 1;
        let weight = if incident.unaccounted().is_some() || is_own { Faint } else { Sign };
        let (used, total) = (Bytes(gpu.used), Bytes(gpu.total));
        case.support_at(
            weight,
            [&gpu.cite],
            tr!(
                "nvidia-smi shows {used} of {total} in use",
                "nvidia-smi 显示 {total} 中已用 {used}"
            ),
        );
    }
}

/// The kernel kills by score, so the victim may be small beside another process.
fn larger_neighbour(incident: &Incident, case: &mut Case<'_>) {
    let Some((victim, largest)) = incident
        .bytes(Field::Allocated)
        .zip(incident.holders.iter().max_by_key(|holder| holder.bytes))
    else {
        return;
    };
    if incident.framework == Framework::Linux && largest.bytes / 2 > victim {
        let (name, size, victim) =
            (largest.name.as_deref().unwrap_or_default(), Bytes(largest.bytes), Bytes(victim));
        case.support(
            Strong,
            tr!(
                "{name} held {size}, and the process that was killed only {victim}",
                "{name} 占用了 {size}，而被杀死的进程只占 {victim}"
            ),
        );
    }
}
