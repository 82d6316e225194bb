use super::prelude::*;

const PAGE: Page = page! {
    title: "memory was available, and the platform refused it", "内存够用，是运行环境拒绝了申请";
    about: "A driver, WSL, a 32-bit build or mismatched libraries can report out of memory while there is plenty. So can a memory fraction that the message does not print.",
        "驱动、WSL、32 位程序或版本不匹配的库，都可能在内存充足时报告内存不足。报错中没有打印的显存比例限制也会如此。";
    check: "allocate a tensor of the same size in a fresh process that does nothing else",
        "新开一个进程，什么都不做，只分配同样大小的张量";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[FixEnvironment]).first_fixes(first_fixes).better_check(better_check);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, _: &Memory, case: &mut Case) {
    if failure.is(Kind::DeviceQuery) {
        case.support(Message, Strong).because(tr!(
            "merely listing the devices failed, which needs no memory to speak of",
            "仅仅枚举设备就失败了，而这几乎不需要显存"
        ));
    }
    if failure.is(Kind::DriverCall)
        && job.steps_done == 0
        && failure.phase.is_none_or(|phase| phase == Phase::Init)
    {
        case.support_if(Clue::SaysDeviceWasFree, Hint).because(tr!(
            "the driver refused, and the reporter says that the device was free",
            "驱动拒绝了申请，而报告者说显卡是空闲的"
        ));
    }
    if failure.on_host() {
        case.support_if(Clue::Python32, Strong).because(tr!(
            "a 32-bit Python can address 2 to 4 GiB, whatever the machine has",
            "32 位 Python 只能寻址 2 到 4 GiB，与机器内存无关"
        ));
    }
    if failure.is(Kind::Pinned)
        || failure.is(Kind::DriverCall) && clues.has(Clue::InFirstDeviceCall)
    {
        case.support_if(Clue::Wsl, Strong).because(tr!(
            "WSL allows little pinned memory, and its driver reports that as out of memory",
            "WSL 允许的锁页内存很少，驱动会把它报告为内存不足"
        ));
    }
    let Some(requested) = ledger.requested.filter(|_| failure.on_device()) else { return };
    let request = Bytes(requested);
    // A build that is wrong fails in its first step.
    if ledger.request_is_corrupt() && job.steps_done < 2 {
        case.support(Figures, Sign).because(tr!("no input makes a request of {request}: it is an overflowed or unset number, as from an extension built for another CUDA", "没有哪种输入会产生 {request} 的申请：这是溢出或未初始化的数，常见于按其他 CUDA 版本编译的扩展"));
    }
    let is_capped = ledger.limit.is_some()
        || failure.is_any(&[Kind::Pool, Kind::StartupShare, Kind::SegmentReserve]);
    if let Some(free) = ledger.free.filter(|&free| {
        free / 2 >= requested && free >= GIB && !is_capped && !job.has(Trait::PlacesLayers)
    }) {
        let free = Bytes(free);
        case.support(Figures, Hint).because(tr!(
            "{request} was refused with {free} free",
            "还有 {free} 空闲，却拒绝了 {request} 的申请"
        ));
    }
    let is_empty = ledger.allocated == Some(0) && ledger.free.is_none();
    if is_empty && ledger.share(Some(requested)).is_some_and(|share| share < 0.5) {
        case.support(Figures, Sign).because(tr!(
            "nothing was allocated, and {request} is well below the capacity",
            "尚未分配任何显存，而 {request} 远小于总容量"
        ));
    }
    if failure.is(Kind::BufferLimit) && job.has(Trait::PlacesLayers) {
        case.support(Message, Hint).because(tr!(
            "the driver caps the size of one buffer, however much is free",
            "驱动限制了单个缓冲区的大小，与空闲多少无关"
        ));
    }
}

fn first_fixes(facts: &Facts, _: &Memory) -> &'static [Fix] {
    if facts.failure.is(Kind::Pinned) {
        &[DisableOffload]
    } else if facts.ledger.request_is_corrupt() {
        &[FixEnvironment, CheckShape]
    } else if facts.failure.is(Kind::BufferLimit) {
        &[FixEnvironment, Chunk]
    } else {
        &[]
    }
}

fn better_check(facts: &Facts, _: &Memory) -> Option<Text> {
    facts.failure.is(Kind::DeviceQuery).then(|| {
        tr!(
            "run nvidia-smi, then list the devices in a fresh process that does nothing else",
            "先运行 nvidia-smi，再在一个全新的进程里只做枚举设备这一件事"
        )
    })
}
