//! RAM ran out, and the log does not say on what.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_host() {
        return;
    }
    if incident.is(Kind::MachineKill) && incident.has(Clue::SmallVm) {
        case.support(Usual, tr!("the virtual machine ran out of RAM", "虚拟机的内存耗尽"));
    } else if incident.is(Kind::MachineKill) {
        case.support(
            Usual,
            tr!(
                "the whole machine ran out of RAM, not a limit on this job",
                "整台机器的内存耗尽，而不是触及了本任务的限额"
            ),
        );
    } else if incident.is(Kind::LimitKill) {
        case.refute(tr!(
            "the job met its own limit, whatever the machine had",
            "任务触及的是自己的限额，与机器有多少内存无关"
        ));
    } else if incident.is_kill() {
        case.support(Fallback, tr!("SIGKILL is how the kernel ends a job when RAM runs out, though other things send it too", "内存耗尽时内核会用 SIGKILL 结束任务，但别的原因也会发出这个信号"));
    } else if !incident.in_model_memory() {
        case.support(
            Fallback,
            tr!(
                "the system refused RAM, and the log does not show what held it",
                "系统拒绝分配内存，日志看不出内存被什么占用"
            ),
        );
    }
}
