use super::prelude::*;

const PAGE: Page = page! {
    name: "a larger /dev/shm", "增大 /dev/shm";
    action: "give /dev/shm more room", "增大 /dev/shm";
    about: "What it holds counts against a container's limit on RAM. It has no bearing on device memory.",
        "它的用量会计入容器的内存限额，与显存无关。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .tempts(|facts, _| facts.machine.shm.is_some())
    .objection(|_, _, ranking| ranking.refutation(Cause::Shm));
