//! Ranks, a checkpoint or DataParallel pile onto one device.

use super::prelude::*;

/// The ranks of one launch get process ids this close together.
const SIBLING_PIDS: u64 = 32;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_device() {
        return;
    }
    let on_first = incident.count(Field::Index) == Some(0);
    let holders = &incident.holders;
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
    let held = if listed == 0 { incident.unaccounted().unwrap_or(0) } else { listed };
    if siblings.len() >= 2 && incident.share_of_capacity(Some(held)) >= Some(0.1) {
        let (count, held) = (siblings.len(), Bytes(held));
        let weight = if on_first { Strong } else { Hint };
        case.support(
            weight,
            tr!(
                "{count} processes that were started together hold {held} on this one device",
                "{count} 个同时启动的进程在这一张卡上共占 {held}"
            ),
        );
    }
    let is_crowded = incident.share_of_capacity(incident.unaccounted()) >= Some(0.3);
    if on_first
        && is_crowded
        && incident.devices.len() == 1
        && (incident.ranks.iter().any(|&rank| rank % 8 != 0)
            || incident.occurrences > 1 && incident.ranks.len() > 1)
    {
        case.support(
            Strong,
            tr!(
                "a rank other than the first failed on device 0, which others had filled",
                "非 0 号 rank 在 0 号卡上失败，而这张卡已被其他进程占用"
            ),
        );
    }
    if incident.count(Field::Index).is_none_or(|index| index == 0) {
        let weight = if is_crowded && incident.device_count() > 1 { Strong } else { Faint };
        case.support_if(
            Clue::InCheckpointRead,
            weight,
            tr!(
                "torch.load puts tensors on the device they were saved from, for every rank",
                "torch.load 会把张量放回保存时所在的卡，每个 rank 都如此"
            ),
        );
    }
    case.support_if(
        Clue::InReplicaGather,
        Sign,
        tr!(
            "DataParallel collects every replica's output on one device",
            "DataParallel 把所有副本的输出汇集到一张卡上"
        ),
    );
    let weight = if is_crowded { Strong } else { Hint };
    case.support_if(
        Clue::SaysOneDeviceFull,
        weight,
        tr!("the reporter says that the load went to one device", "报告者说负载集中到了一张卡上"),
    );
}
