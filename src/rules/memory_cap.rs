//! A limit that someone set was met before the hardware's.

use super::prelude::*;
use crate::vocab::DeviceKind;
use crate::vocab::Limit;
use crate::vocab::share;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    let limit = incident.bytes(Field::Limit);
    // Only a sign, so that a rule which knows what filled the limit comes first.
    if incident.is(Kind::LimitKill) {
        case.support(
            Sign,
            match limit.map(Bytes) {
                Some(limit) => tr!(
                    "the job was killed at its limit of {limit} of RAM",
                    "任务触及 {limit} 的内存限额而被杀死"
                ),
                None => tr!("the job was killed at its limit on RAM", "任务触及内存限额而被杀死"),
            },
        );
    }
    if incident.is(Kind::MachineKill) || incident.is(Kind::Kill) {
        case.support_if(
            Clue::SmallVm,
            Hint,
            tr!(
                "the job runs in a virtual machine, which has only part of the computer's RAM",
                "任务运行在虚拟机里，它只分到了一部分内存"
            ),
        );
    }
    if incident.is(Kind::CapExceeded) {
        case.support(
            Strong,
            tr!(
                "the request was refused by a configured cap, not by the device",
                "拒绝这次申请的是配置的上限，而不是设备"
            ),
        );
    }
    if incident.on_host() && !incident.is_kill() {
        on_host(incident, case);
    }
    // Apple's watermark and TensorFlow's pool are always there, so they are nobody's cap.
    let is_set = incident.device != Some(DeviceKind::Mps)
        && matches!(incident.framework, Framework::PyTorch | Framework::Cupy | Framework::Rapids);
    if let Some(limit) = limit.filter(|_| is_set && incident.on_device()) {
        let has_room =
            incident.bytes(Field::Free).is_none_or(|free| Some(free) >= incident.requested());
        if has_room && incident.bytes(Field::Total).is_none_or(|total| share(limit, total) < 0.98) {
            let limit = Bytes(limit);
            case.support(
                Strong,
                tr!(
                    "the process is allowed only {limit} of the device",
                    "本进程只被允许使用 {limit} 显存"
                ),
            );
        }
    }
}

fn on_host(incident: &Incident, case: &mut Case<'_>) {
    let weight = if incident.in_model_memory() { Faint } else { Sign };
    let ram = incident.machine.ram.as_ref().and_then(|ram| Some((ram.available?, &ram.cite)));
    if let Some((available, cite)) = ram
        .filter(|&(available, _)| incident.requested().is_some_and(|bytes| bytes < available / 2))
    {
        let available = Bytes(available);
        // The table may be from after the job had ended.
        case.support_at(
            Faint,
            [cite],
            tr!(
                "free shows {available} available, far more than was refused",
                "free 显示还有 {available} 可用，远多于被拒绝的申请量"
            ),
        );
    }
    if let Some((_, limit, cite)) = &incident.machine.ulimit {
        let limit = Bytes(*limit);
        case.support_at(
            weight,
            [cite],
            tr!(
                "ulimit allows the process {limit}, mapped libraries included",
                "ulimit 只允许进程使用 {limit}，映射的库也计算在内"
            ),
        );
    } else if let Some((kind, limit)) = incident
        .measured
        .as_ref()
        .and_then(|measured| measured.limit)
        .filter(|&(kind, _)| kind != Limit::Machine)
    {
        let (name, limit) = (kind.name(), Bytes(limit));
        case.support_at(
            weight,
            [],
            tr!("the job ran under {name}, {limit}", "任务受{name}的限制：{limit}", name),
        );
    }
}
