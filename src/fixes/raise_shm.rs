//! More room in /dev/shm.

use super::prelude::*;

pub(super) const REMEDY: Remedy = Remedy::new(Page {
    name: Phrase::new("a larger /dev/shm", "增大 /dev/shm"),
    action: Phrase::new("give /dev/shm more room", "增大 /dev/shm"),
    about: Phrase::new(
        "What it holds counts against a container's limit on RAM. It has no bearing on device memory.",
        "它的用量会计入容器的内存限额，与显存无关。",
    ),
    cost: Cost::Free,
})
.is_tempting(|facts, _| facts.machine.shm.is_some())
.objection(|_, _, ranking| ranking.refutation(Cause::Shm));
