//! Memory was there, and a driver, platform or build refused it.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if incident.is(Kind::DeviceQuery) {
        case.support(
            Strong,
            tr!(
                "merely listing the devices failed, which needs no memory to speak of",
                "仅仅枚举设备就失败了，而这几乎不需要显存"
            ),
        );
    }
    if incident.on_host() {
        case.support_if(
            Clue::Python32,
            Strong,
            tr!(
                "a 32-bit Python can address 2 to 4 GiB, whatever the machine has",
                "32 位 Python 只能寻址 2 到 4 GiB，与机器内存无关"
            ),
        );
    }
    if incident.is(Kind::Pinned)
        || incident.is(Kind::DriverCall) && incident.has(Clue::InFirstDeviceCall)
    {
        case.support_if(
            Clue::Wsl,
            Strong,
            tr!(
                "WSL allows little pinned memory, and its driver reports that as out of memory",
                "WSL 允许的锁页内存很少，驱动会把它报告为内存不足"
            ),
        );
    }
    let Some(requested) = incident.requested().filter(|_| incident.on_device()) else { return };
    let request = Bytes(requested);
    let is_capped = incident.bytes(Field::Limit).is_some()
        || incident.is(Kind::Pool)
        || incident.is(Kind::StartupShare);
    if let Some(free) = incident.bytes(Field::Free).filter(|&free| {
        free / 2 >= requested
            && free >= GIB
            && !is_capped
            && incident.framework != Framework::LlamaCpp
    }) {
        let free = Bytes(free);
        case.support(
            Hint,
            tr!(
                "{request} was refused with {free} free",
                "还有 {free} 空闲，却拒绝了 {request} 的申请"
            ),
        );
    }
    let is_empty =
        incident.bytes(Field::Allocated) == Some(0) && incident.bytes(Field::Free).is_none();
    if is_empty && incident.share_of_capacity(Some(requested)).is_some_and(|share| share < 0.5) {
        case.support(
            Sign,
            tr!(
                "nothing was allocated, and {request} is well below the capacity",
                "尚未分配任何显存，而 {request} 远小于总容量"
            ),
        );
    }
    if incident.is(Kind::BufferLimit) && matches!(incident.framework, Framework::LlamaCpp) {
        case.support(
            Hint,
            tr!(
                "the driver caps the size of one buffer, however much is free",
                "驱动限制了单个缓冲区的大小，与空闲多少无关"
            ),
        );
    }
}
