//! A kernel asks for more on-chip memory than the device has.

use super::prelude::*;
use crate::vocab::Resource;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if incident.resource != Resource::OnChip {
        return;
    }
    let text = match incident.requested().map(Bytes).zip(incident.bytes(Field::Limit).map(Bytes)) {
        Some((need, limit)) => tr!(
            "the kernel needs {need} on the chip, which has {limit}",
            "kernel 需要 {need} 片上内存，而硬件只有 {limit}"
        ),
        None => tr!(
            "the kernel needs more of the chip than there is",
            "kernel 需要的片上资源超过了硬件上限"
        ),
    };
    case.support(Decisive, text);
}
