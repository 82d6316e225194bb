//! Fixes that make more room for the same work.

use super::set;
use crate::advice::{Step, spelling};
use crate::incident::Incident;
use crate::parse::{Field, size_in_words};
use crate::vocab::{
    Bytes, Cause, Clue, Cost, DeviceKind, Direction, Framework, GIB, Key, Kind, Limit, MIB, share,
    tr,
};

/// Fractions of a device: engines' default, the most that is usually safe, the room to leave beside
/// what is free, and a step down that is worth a restart.
const USUAL_SHARE: f64 = 0.9;
const HIGH_SHARE: f64 = 0.95;
const SHARE_MARGIN: f64 = 0.03;
const SHARE_STEP: f64 = 0.1;

/// The knob cuts both ways: up when the reservation is what is too small, down when the rest is.
pub(super) fn reservation(step: &mut Step, cause: Cause, incident: &Incident) {
    let is_up = matches!(cause, Cause::KvCache | Cause::MemoryCap)
        || incident.device == Some(DeviceKind::Mps);
    step.direction = Some(if is_up { Direction::Up } else { Direction::Down });
    let now = incident.settings.number(Key::Fraction).filter(|share| (0.0..=1.0).contains(share));
    let free_share = incident
        .share_of_capacity(incident.bytes(Field::Free))
        .filter(|_| incident.is(Kind::StartupShare));
    let new = match (is_up, now, free_share) {
        (true, Some(now), _) if now < USUAL_SHARE - SHARE_MARGIN => USUAL_SHARE,
        (true, now, _) => now.map_or(HIGH_SHARE, |now| HIGH_SHARE.max(now + SHARE_MARGIN).min(1.0)),
        (false, _, Some(free)) => free - SHARE_MARGIN,
        (false, now, None) => now.unwrap_or(USUAL_SHARE) - SHARE_STEP,
    };
    let new = (new * 100.0).round().max(1.0) / 100.0;
    step.action = match (is_up, now) {
        _ if incident.device == Some(DeviceKind::Mps) => tr!(
            "lift the watermark; the Mac will swap, and may hang",
            "取消水位上限；Mac 会使用交换空间，可能卡死"
        ),
        (true, Some(now)) => tr!(
            "raise the share of the device from {now} to {new}",
            "把显存比例从 {now} 提高到 {new}"
        ),
        (true, None) => {
            tr!(
                "raise the share of the device that the job may take, if it is lower now",
                "如果当前比例更低，就提高任务可使用的显存比例"
            )
        }
        (false, Some(now)) => tr!(
            "lower the share of the device from {now} to {new} (an estimate)",
            "把显存比例从 {now} 降到 {new}（估计值）"
        ),
        (false, None) => tr!("reserve less of the device up front", "减少预先占用的显存"),
    };
    if incident.framework == Framework::Paddle && is_up {
        step.code = Some("export FLAGS_gpu_memory_limit_mb=0".to_owned());
    } else if incident.device == Some(DeviceKind::Mps) {
        step.code = Some("export PYTORCH_MPS_HIGH_WATERMARK_RATIO=0.0".to_owned());
        step.cost = Cost::Slower;
    } else {
        set(step, incident, Key::Fraction, new);
    }
}

pub(super) fn memory(step: &mut Step, incident: &Incident) {
    if incident.on_device() {
        step.action = tr!("use a device with more memory", "换用显存更大的设备");
        step.code = None;
        return;
    }
    let measured = incident.measured.as_ref().and_then(|measured| measured.limit);
    let ulimit = incident.machine.ulimit.as_ref().map(|&(kind, bytes, _)| (kind, bytes));
    if let Some((kind @ (Limit::AddressSpace | Limit::Data), limit)) = measured.or(ulimit) {
        let (flag, limit) = (if kind == Limit::Data { "-d" } else { "-v" }, Bytes(limit));
        step.action = tr!(
            "lift the ulimit of {limit}; if that is refused, start the job from a new shell",
            "取消 {limit} 的 ulimit；如果没有权限，就新开一个 shell 再启动任务"
        );
        step.code = Some(format!("ulimit {flag} unlimited"));
        return;
    }
    if incident.has(Clue::SmallVm) && !incident.is(Kind::LimitKill) {
        step.action = tr!("give the virtual machine more RAM", "给虚拟机分配更多内存");
        return;
    }
    if incident.is(Kind::MachineKill) {
        step.action = match incident.framework {
            // Its monitor counts physical memory.
            Framework::Ray => tr!("use a node with more RAM", "换内存更大的节点"),
            _ => tr!(
                "use a machine with more RAM, or add swap; a higher limit on the job would not help",
                "换内存更大的机器或增加 swap；提高任务限额没有用"
            ),
        };
        step.code = None;
        return;
    }
    let asked = incident.settings.word(Key::JobMemory).and_then(|text| size_in_words(text, MIB));
    // A killed job never shows how much it would have gone on to take.
    if let Some(limit) = incident.bytes(Field::Limit).or(asked) {
        let (gib, limit) = (limit.saturating_mul(2).div_ceil(GIB), Bytes(limit));
        step.action = tr!(
            "raise the limit from {limit} to {gib} GiB (an estimate)",
            "把内存限额从 {limit} 提高到 {gib} GiB（估计值）"
        );
        step.code = step.code.take().map(|code| code.replace(spelling::VALUE, &gib.to_string()));
    }
}

pub(super) fn allocator(step: &mut Step, incident: &Incident) {
    if incident.framework != Framework::PyTorch {
        return;
    }
    let has_segments = !incident.has(Clue::Windows)
        && incident.device != Some(DeviceKind::Hip)
        && (!incident.has(Clue::OldAllocator) || incident.device == Some(DeviceKind::Npu));
    let value = if has_segments { "expandable_segments:True" } else { "max_split_size_mb:128" };
    let backend = match incident.device {
        Some(DeviceKind::Hip) => "HIP",
        Some(DeviceKind::Npu) => "NPU",
        _ => "CUDA",
    };
    step.code = Some(format!("export PYTORCH_{backend}_ALLOC_CONF={value}"));
    if !has_segments {
        step.cost = Cost::Slower;
    }
}

pub(super) fn other_process(step: &mut Step, incident: &Incident) {
    let listed =
        incident.machine.gpus.iter().flat_map(|gpu| &gpu.processes).chain(&incident.holders);
    let own = incident.own_holder();
    if let Some(largest) =
        listed.filter(|&holder| Some(holder) != own).max_by_key(|holder| holder.bytes)
    {
        let (pid, size) = (largest.pid, Bytes(largest.bytes));
        step.action = tr!(
            "stop process {pid}, which holds {size}, if it is yours; or run elsewhere",
            "进程 {pid} 占用了 {size}，如果是你的就停掉它；否则换个地方运行"
        );
    }
    let idle = incident.machine.gpus.iter().find(|gpu| share(gpu.used, gpu.total) < 0.1);
    step.code = match idle {
        _ if !incident.on_device() => None,
        Some(gpu) if incident.machine.gpus.len() > 1 => {
            Some(format!("CUDA_VISIBLE_DEVICES={}", gpu.index))
        }
        _ => {
            step.code.take().filter(|_| incident.device.is_none_or(|kind| kind == DeviceKind::Cuda))
        }
    };
}
