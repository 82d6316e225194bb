//! Enough is reserved and unused, in pieces that are too small.

use super::prelude::*;
use crate::vocab::{percent, share};

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    let Some(requested) = incident.requested().filter(|_| incident.on_device()) else { return };
    let (request, free) = (Bytes(requested), incident.bytes(Field::Free));
    if let Some(free) = free
        .filter(|&free| free >= requested && incident.device == Some(crate::vocab::DeviceKind::Tpu))
    {
        let free = Bytes(free);
        case.support(
            Strong,
            tr!(
                "{free} is free, but not {request} of it in one piece",
                "空闲 {free}，但没有连续的 {request}"
            ),
        );
    }
    let Some(idle) = incident.idle() else { return };
    let unused = Bytes(idle);
    if incident.share_of_capacity(incident.bytes(Field::Allocated)) > Some(1.0) {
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
    let Some(capacity) = incident.capacity() else { return };
    let (idle_share, percent) = (share(idle, capacity), percent(idle, capacity));
    let weight = match idle_share {
        0.3.. if idle >= requested => Sign,
        0.2.. if idle / 5 >= requested => Sign,
        0.15.. if idle / 2 >= requested => Hint,
        0.1.. if idle / 5 >= requested => Hint,
        0.05.. => Faint,
        _ => return case.refute(too_little),
    };
    case.support(weight, tr!(
        "{unused} ({percent}% of the device) is reserved and idle, in pieces smaller than the {request} asked for",
        "{unused}（显存的 {percent}%）已预留但闲置，且每一块都小于申请的 {request}"
    ));
}
