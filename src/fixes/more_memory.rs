use super::prelude::*;

const PAGE: Page = page! {
    name: "more memory", "增加内存";
    action: "give the job more RAM", "给任务更多内存";
    about: "Raise the job's, pod's or shell's limit, or move to a larger machine. If use grows without end, this only delays the failure.",
        "提高作业、pod 或 shell 的限额，或换更大的机器。如果占用无止境地增长，这只会推迟失败。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .changes(&[Set(Key::JobMemory, Double)])
    .objection(objection)
    .adapt(adapt);

fn objection(facts: &Facts, _: &Memory, _: &Ranking) -> Option<Text> {
    if facts.failure.is(Kind::SegmentReserve) {
        return Some(tr!(
            "it was the allocator's own cap that refused",
            "拒绝申请的是分配器自己的上限"
        ));
    }
    (facts.ledger.requested > Some(4096 * GIB))
        .then(|| tr!("no machine has that much", "没有机器有这么多内存"))
}

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    let Facts { failure, job, machine, ledger, clues, measured, .. } = facts;
    let ulimit = machine.ulimit.as_ref().map(|&(kind, bytes, _)| (kind, bytes));
    let binding = measured.as_ref().and_then(|measured| measured.limit).or(ulimit);
    if failure.on_device() {
        step.action = tr!("use a device with more memory", "换用显存更大的设备");
        step.changes.clear();
    } else if let Some((kind @ (Limit::AddressSpace | Limit::Data), limit)) = binding {
        let limit = Bytes(limit);
        step.action = tr!(
            "lift the ulimit of {limit}; if that is refused, start the job from a new shell",
            "取消 {limit} 的 ulimit；如果没有权限，就新开一个 shell 再启动任务"
        );
        let lift = if kind == Limit::Data { "ulimit -d unlimited" } else { "ulimit -v unlimited" };
        step.changes = vec![Command(lift, None)];
    } else if failure.is(Kind::NumaKill) {
        step.action = tr!(
            "let the job use every NUMA node: drop --membind, or widen its cpuset",
            "让任务使用所有 NUMA 节点：去掉 --membind，或扩大它的 cpuset"
        );
        step.changes = vec![Command("numactl --interleave=all COMMAND", None)];
    } else if clues.has(Clue::SmallVm) && !failure.is(Kind::LimitKill) {
        step.action = tr!("give the virtual machine more RAM", "给虚拟机分配更多内存");
    } else if failure.is(Kind::MachineKill) {
        step.action = match job.has(Trait::CountsPhysicalMemory) {
            true => tr!("use a node with more RAM", "换内存更大的节点"),
            false => tr!(
                "use a machine with more RAM, or add swap; a higher limit on the job would not help",
                "换内存更大的机器或增加 swap；提高任务限额没有用"
            ),
        };
        step.changes.clear();
    } else if failure.is(Kind::MemoryKill) && !failure.is(Kind::LimitKill) {
        step.action = tr!(
            "raise the limit of its container or service, if it has one; or use a machine with more RAM",
            "如果容器或服务有内存限额，就提高它；否则换内存更大的机器"
        );
    } else if let Some(limit) = job.settings.job_memory().or(ledger.limit) {
        // A killed job never shows how much it would have gone on to take.
        let (gib, limit) = (limit.saturating_mul(2).div_ceil(GIB), Bytes(limit));
        step.action = tr!(
            "raise the limit from {limit} to {gib} GiB (an estimate)",
            "把内存限额从 {limit} 提高到 {gib} GiB（估计值）"
        );
        step.changes = vec![Change::count(Key::JobMemory, gib)];
    }
}
