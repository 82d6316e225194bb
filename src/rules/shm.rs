//! /dev/shm is too small.

use super::prelude::*;
use crate::vocab::Resource;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if incident.resource != Resource::Shm {
        if incident.on_device() {
            case.refute(tr!(
                "it is the device that is full, and /dev/shm is in RAM",
                "占满的是显存，而 /dev/shm 在内存里"
            ));
        }
        return;
    }
    case.support(
        Decisive,
        tr!(
            "processes could not pass data through shared memory",
            "进程之间无法通过共享内存传递数据"
        ),
    );
    if let Some((size, cite)) = &incident.machine.shm {
        let size = Bytes(*size);
        case.support_at(Sign, [cite], tr!("/dev/shm holds {size}", "/dev/shm 的容量是 {size}"));
    }
}
