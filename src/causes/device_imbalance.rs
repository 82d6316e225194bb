use super::prelude::*;

const PAGE: Page = page! {
    title: "the load piles onto one device", "负载集中在一张卡上";
    about: "Ranks that touch CUDA before choosing their device, checkpoints that load where they were saved, and DataParallel all fill device 0 while the others have room.",
        "rank 在选定设备之前就调用了 CUDA、checkpoint 被加载回保存时的卡、或使用 DataParallel，都会让 0 号卡占满而其他卡还有空间。";
    check: "run nvidia-smi as the job starts: each process should be on one device only",
        "任务启动时执行 nvidia-smi：每个进程应只出现在一张卡上";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[AssignDevices]).explains(&[
    Cause::OtherProcess,
    Cause::Weights,
    Cause::Activations,
]);

/// The ranks of one launch get process ids this close together.
const SIBLING_PIDS: u64 = 32;

fn signals(Facts { failure, job, ledger, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.on_device() {
        return;
    }
    let on_first = failure.index == Some(0);
    let holders = &ledger.holders;
    let has_neighbour = |pid: u64| {
        holders.iter().any(|other| other.pid != pid && other.pid.abs_diff(pid) <= SIBLING_PIDS)
    };
    let siblings: Vec<u64> = holders
        .iter()
        .filter(|holder| has_neighbour(holder.pid))
        .map(|holder| holder.bytes)
        .collect();
    let listed = siblings.iter().fold(0u64, |sum, &bytes| sum.saturating_add(bytes));
    // Some drivers list the processes without their sizes.
    let held = if listed == 0 { memory.usage.unaccounted.unwrap_or(0) } else { listed };
    if siblings.len() >= 2 && ledger.share(Some(held)) >= Some(0.1) {
        let (count, held) = (siblings.len(), Bytes(held));
        // Ranks do the same, and so hold the same. Tests and jobs of a sweep are started together too.
        let is_twin = |&one: &u64| {
            siblings.iter().filter(|&&other| one.abs_diff(other) <= one / 10).count() > 1
        };
        let weight = if on_first && (job.devices > 1 || siblings.iter().any(is_twin)) {
            Strong
        } else {
            Hint
        };
        case.support(Figures, weight).because(tr!(
            "{count} processes that were started together hold {held} on this one device",
            "{count} 个同时启动的进程在这一张卡上共占 {held}"
        ));
    }
    let is_crowded = ledger.share(memory.usage.unaccounted) >= Some(0.3);
    if on_first
        && is_crowded
        && failure.devices.len() == 1
        && (failure.ranks.iter().any(|&rank| rank % 8 != 0)
            || failure.occurrences > 1 && failure.ranks.len() > 1)
    {
        case.support(Figures, Strong).because(tr!(
            "a rank other than the first failed on device 0, which others had filled",
            "非 0 号 rank 在 0 号卡上失败，而这张卡已被其他进程占用"
        ));
    }
    if on_first
        && is_crowded
        && job.settings.count(Key::Devices) > Some(1)
        && job.role != Role::Serves
    {
        case.support_at(Settings, Sign, job.settings.cite(Key::Devices)).because(tr!("in a job with several devices, the other processes on device 0 are often its own ranks", "多卡任务里，0 号卡上的其他进程往往就是它自己的 rank"));
    }
    if failure.index.is_none_or(|index| index == 0) {
        let weight = if is_crowded && job.devices > 1 { Strong } else { Faint };
        case.support_if(Clue::InCheckpointRead, weight).because(tr!(
            "torch.load puts tensors on the device they were saved from, for every rank",
            "torch.load 会把张量放回保存时所在的卡，每个 rank 都如此"
        ));
    }
    case.support_if(Clue::InReplicaGather, Sign).because(tr!(
        "DataParallel collects every replica's output on one device",
        "DataParallel 把所有副本的输出汇集到一张卡上"
    ));
    let weight = if is_crowded { Strong } else { Hint };
    case.support_if(Clue::SaysOneDeviceFull, weight).because(tr!(
        "the reporter says that the load went to one device",
        "报告者说负载集中到了一张卡上"
    ));
}
