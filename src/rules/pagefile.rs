//! Windows' commit limit.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if incident.is(Kind::CommitLimit) {
        return case.support(
            Decisive,
            tr!(
                "error 1455 means that RAM and the paging file together are committed",
                "错误 1455 表示内存加页面文件的提交额度已用完"
            ),
        );
    }
    let Some((requested, windows)) = incident.requested().zip(incident.clue(Clue::Windows)) else {
        return;
    };
    let was_free =
        incident.bytes(Field::Free).is_some_and(|free| free / 2 >= requested && free >= GIB);
    if incident.on_device() && was_free {
        case.support_at(
            Hint,
            [windows],
            tr!(
                "Windows commits RAM for device memory too, and refuses both at its limit",
                "Windows 也要为显存提交内存，达到上限后两者都会被拒绝"
            ),
        );
    } else if incident.on_host() && requested < 256 * MIB {
        let request = Bytes(requested);
        case.support(
            Hint,
            tr!(
                "Windows refused a mere {request}, as it does at its commit limit",
                "Windows 连 {request} 都拒绝了，像是达到了提交上限"
            ),
        );
    }
}
