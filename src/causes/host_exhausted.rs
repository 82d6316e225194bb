use super::prelude::*;
use crate::vocab::Status;

const PAGE: Page = page! {
    title: "RAM ran out, and the log does not say on what", "内存耗尽，日志看不出被什么占用";
    about: "The host's memory, not the device's, was used up. A kill leaves no traceback, so the log cannot show whether use had been growing or who held it.",
        "耗尽的是主机内存，不是显存。进程被杀死时不会留下调用栈，所以日志看不出内存是否一直在涨、被谁占用。";
    check: "rerun under: whyoom run -- COMMAND", "这样重跑：whyoom run -- 命令";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[MoreMemory, FewerWorkers, StreamData])
    .first_fixes(first_fixes)
    .better_check(better_check);

fn signals(Facts { failure, clues, .. }: &Facts, _: &Memory, case: &mut Case) {
    if !failure.on_host() {
        return;
    }
    if failure.is(Kind::MachineKill) && clues.has(Clue::SmallVm) {
        case.support(Message, Usual)
            .because(tr!("the virtual machine ran out of RAM", "虚拟机的内存耗尽"));
    } else if failure.is(Kind::MachineKill) {
        case.support(Message, Usual).because(tr!(
            "the whole machine ran out of RAM, not a limit on this job",
            "整台机器的内存耗尽，而不是触及了本任务的限额"
        ));
    } else if failure.is_any(&[Kind::LimitKill, Kind::NumaKill]) {
        case.refute(tr!(
            "the job met its own limit, whatever the machine had",
            "任务触及的是自己的限额，与机器有多少内存无关"
        ));
    } else if failure.is(Kind::MemoryKill) {
        case.support(Message, Usual).because(tr!("the job was killed for RAM: either the machine's ran out, or it met the limit of its container or service", "任务因内存不足被杀死：可能是整台机器的内存耗尽，也可能是触及了容器或服务的限额"));
    } else if failure.is_kill() {
        case.support(Message, Fair).because(tr!("SIGKILL is how the kernel ends a job when RAM runs out, though other things send it too", "内存耗尽时内核会用 SIGKILL 结束任务，但别的原因也会发出这个信号"));
    } else if failure.status == Status::Suspected && !failure.in_model_memory {
        case.support(Message, Fair).because(tr!(
            "it looks like a lack of RAM, and the log does not show what held it",
            "看起来是内存不足，日志看不出内存被什么占用"
        ));
    } else if !failure.in_model_memory {
        case.support(Message, Fair).because(tr!(
            "the system refused RAM, and the log does not show what held it",
            "系统拒绝分配内存，日志看不出内存被什么占用"
        ));
    }
}

fn first_fixes(facts: &Facts, _: &Memory) -> &'static [Fix] {
    if facts.failure.is(Kind::Pinned) { &[DisableOffload] } else { &[] }
}

fn better_check(facts: &Facts, _: &Memory) -> Option<Text> {
    let measured = facts.measured.as_ref().filter(|_| facts.failure.is_kill())?;
    // The limit counts what is mapped, which can be far more than what is resident.
    let Some(mapped) = measured.data else {
        return Some(tr!(
            "rerun with ulimit -d a little below the job's VmData, to get a traceback in place of the kill",
            "把 ulimit -d 设得比任务的 VmData 略低再重跑，这样得到的是调用栈，而不是被直接杀死"
        ));
    };
    let (kib, mapped) = (mapped / 10 * 9 / 1024, Bytes(mapped));
    Some(tr!(
        "to get a traceback in place of the kill, rerun a little below the {mapped} that it had mapped:\nulimit -d {kib}",
        "把上限设得比它映射的 {mapped} 略低再重跑，这样得到的是调用栈，而不是被直接杀死：\nulimit -d {kib}"
    ))
}
