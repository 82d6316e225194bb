use super::prelude::*;

const PAGE: Page = page! {
    title: "idle memory is split into pieces too small to use", "闲置显存过于零碎，无法利用";
    about: "The allocator keeps freed memory in segments, and cannot give back one that is partly in use. With shapes that vary, much can be idle and no piece large enough. PyTorch's message suggests this every time, and it is seldom true.",
        "分配器按段缓存已释放的显存，部分被占用的段无法归还。输入形状多变时，可能闲置很多却没有一块足够大。PyTorch 的报错每次都会提到碎片，但多数时候并非如此。";
    check: "rerun with the allocator option: if it fails again with little idle, the memory is really full",
        "加上分配器选项重跑：如果再次失败且闲置很少，说明显存确实不够";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[AllocatorConfig]);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    let Some(requested) = ledger.requested.filter(|_| failure.on_device()) else { return };
    let (request, free) = (Bytes(requested), ledger.free);
    if let Some(free) =
        free.filter(|&free| free >= requested && failure.device == Some(DeviceKind::Tpu))
    {
        let free = Bytes(free);
        case.support(Figures, Strong).because(tr!(
            "{free} is free, but not {request} of it in one piece",
            "空闲 {free}，但没有连续的 {request}"
        ));
    }
    let Some(idle) = memory.usage.idle else { return };
    let unused = Bytes(idle);
    if ledger.share(ledger.allocated) > Some(1.0) {
        return case.refute(tr!("the tensors alone exceed the device", "光是张量就已超过显存容量"));
    }
    let too_little = tr!(
        "only {unused} is reserved and idle; winning it back would leave no margin",
        "已预留但闲置的只有 {unused}，即使收回也没有余量"
    );
    if idle.saturating_add(free.unwrap_or(0)) < requested {
        return case.refute(tr!(
            "only {unused} is reserved and idle, less than the request of {request}",
            "已预留但闲置的只有 {unused}，小于申请的 {request}"
        ));
    }
    if idle < requested / 2 {
        return case.refute(too_little);
    }
    let Some(capacity) = ledger.capacity else { return };
    let (idle_share, percent) = (share(idle, capacity), percent(idle, capacity));
    let has_run = job.ran_for(100).is_some() || clues.has(Clue::SaysLate);
    let weight = match idle_share {
        0.3.. if idle >= requested => Sign,
        0.2.. if idle / 5 >= requested => Sign,
        // The same steps fitted before the allocator's segments were split.
        0.1.. if idle >= requested && has_run => Sign,
        0.15.. if idle / 2 >= requested => Hint,
        0.1.. if idle / 5 >= requested => Hint,
        0.05.. => Faint,
        _ => return case.refute(too_little),
    };
    case.support(Figures, weight).because(tr!(
        "{unused} ({percent}% of the device) is reserved and idle, in pieces smaller than the {request} asked for",
        "{unused}（显存的 {percent}%）已预留但闲置，且每一块都小于申请的 {request}"
    ));
}
