use super::prelude::*;
use crate::memory::guess::HIGH_SHARE;

const PAGE: Page = page! {
    title: "the job met a limit that was set for it", "任务触及了为它设置的上限";
    about: "A fraction, a ulimit, a cgroup, or a job's or pod's request stopped the job before the hardware was full. A scheduler's limit is on RAM, and no GPU setting changes it.",
        "显存比例、ulimit、cgroup、作业或 pod 的限额在硬件用满之前就拦住了任务。调度器限制的是内存，任何 GPU 设置都改变不了它。";
    check: "rerun with a higher limit under whyoom run, which shows whether use levels off",
        "提高上限后用 whyoom run 重跑，看占用是否会趋于平稳";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[MoreMemory]).first_fixes(first_fixes).better_check(better_check);

fn signals(facts: &Facts, _: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, .. } = facts;
    let limit = ledger.limit;
    // Only a sign, so that a rule which knows what filled the limit comes first.
    if failure.is(Kind::LimitKill) {
        case.support(Message, Sign).because(match limit.map(Bytes) {
            Some(limit) => tr!(
                "the job was killed at its limit of {limit} of RAM",
                "任务触及 {limit} 的内存限额而被杀死"
            ),
            None => tr!("the job was killed at its limit on RAM", "任务触及内存限额而被杀死"),
        });
    }
    if failure.is(Kind::NumaKill) {
        case.support(Message, Strong).because(tr!(
            "only the NUMA nodes that the job is bound to ran out, whatever the others had",
            "耗尽的只是任务绑定的 NUMA 节点，与其他节点还剩多少无关"
        ));
    } else if failure.is(Kind::MemoryKill) && !failure.is_any(&[Kind::MachineKill, Kind::LimitKill])
    {
        case.support(Message, Faint).because(tr!(
            "the message is the same at a container's or a service's own limit",
            "触及容器或服务自己的限额时，报错也是这样"
        ));
    }
    if failure.is(Kind::SegmentReserve) {
        case.support(Message, Decisive).because(tr!(
            "the request is larger than expandable_segments_reserve lets one segment be",
            "这次申请超过了 expandable_segments_reserve 允许的单个段的大小"
        ));
    }
    if failure.is_any(&[Kind::MachineKill, Kind::MemoryKill, Kind::Kill]) {
        case.support_if(Clue::SmallVm, Hint).because(tr!(
            "the job runs in a virtual machine, which has only part of the computer's RAM",
            "任务运行在虚拟机里，它只分到了一部分内存"
        ));
    }
    if failure.is(Kind::Kill) && !failure.is(Kind::MachineKill) {
        case.support_if(Clue::InPod, Usual).because(tr!(
            "the job runs in a pod, which is killed at its own limit",
            "任务运行在 pod 里，触及自己的限额就会被杀死"
        ));
    }
    if failure.is(Kind::CapExceeded) {
        case.support(Message, Strong).because(tr!(
            "the request was refused by a configured cap, not by the device",
            "拒绝这次申请的是配置的上限，而不是设备"
        ));
    }
    if failure.on_host() && !failure.is_kill() {
        on_host(facts, case);
    }
    // Apple's watermark is always there, so it is nobody's cap.
    let is_set = failure.device != Some(DeviceKind::Mps) && job.has(Trait::CapsOnRequest);
    if let Some(limit) = limit.filter(|_| is_set && failure.on_device()) {
        let has_room = ledger.free.is_none_or(|free| Some(free) >= ledger.requested);
        if has_room && ledger.total.is_none_or(|total| share(limit, total) < HIGH_SHARE - 0.01) {
            let limit = Bytes(limit);
            case.support(Figures, Strong).because(tr!(
                "the process is allowed only {limit} of the device",
                "本进程只被允许使用 {limit} 显存"
            ));
        }
    }
}

fn on_host(Facts { failure, machine, ledger, measured, .. }: &Facts, case: &mut Case) {
    let weight = if failure.in_model_memory { Faint } else { Sign };
    let ram = machine.ram.as_ref().and_then(|ram| Some((ram.available?, &ram.cite)));
    if let Some((available, cite)) =
        ram.filter(|&(available, _)| ledger.requested.is_some_and(|bytes| bytes < available / 2))
    {
        let available = Bytes(available);
        // The table may be from after the job had ended.
        case.support_at(Figures, Faint, [cite]).because(tr!(
            "free shows {available} available, far more than was refused",
            "free 显示还有 {available} 可用，远多于被拒绝的申请量"
        ));
    }
    if let Some((_, limit, cite)) = &machine.ulimit {
        let limit = Bytes(*limit);
        case.support_at(Settings, weight, [cite]).because(tr!(
            "ulimit allows the process {limit}, mapped libraries included",
            "ulimit 只允许进程使用 {limit}，映射的库也计算在内"
        ));
    } else if let Some((kind, limit)) = measured
        .as_ref()
        .and_then(|measured| measured.limit)
        .filter(|&(kind, _)| kind != Limit::Machine)
    {
        let (name, limit) = (kind.name(), Bytes(limit));
        case.support_at(Settings, weight, []).because(tr!(
            "the job ran under {name}, {limit}",
            "任务受{name}的限制：{limit}",
            name
        ));
    }
}

fn first_fixes(facts: &Facts, _: &Memory) -> &'static [Fix] {
    if facts.failure.is(Kind::SegmentReserve) {
        &[AllocatorConfig]
    } else if facts.failure.on_device() {
        &[AdjustReservation]
    } else {
        &[]
    }
}

fn better_check(facts: &Facts, memory: &Memory) -> Option<Text> {
    if facts.failure.is(Kind::NumaKill) {
        return Some(tr!(
            "run numactl --show where the job runs: membind lists the nodes that it may use",
            "在任务运行的环境里执行 numactl --show：membind 列出了它可以使用的节点"
        ));
    }
    let on_device = facts.failure.on_device().then(|| {
        tr!(
            "raise the limit: if the job then runs, this is the cause",
            "提高上限：如果任务能运行，就是这个原因"
        )
    });
    on_device.or_else(|| (super::host_exhausted::RULE.better_check)(facts, memory))
}
