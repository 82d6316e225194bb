use super::prelude::*;

const PAGE: Page = page! {
    name: "freeing the device", "腾出设备";
    action: "see what else is on the device, and stop it or pick a free one",
        "查看这张卡上还有什么，停掉它或换一张空闲的卡";
    about: "CUDA_VISIBLE_DEVICES picks a device, which the job then calls GPU 0. Inside a container, nvidia-smi does not list processes from outside it.",
        "用 CUDA_VISIBLE_DEVICES 选卡，任务会把它称为 GPU 0。在容器里，nvidia-smi 不会列出容器外的进程。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free).objection(objection).adapt(adapt);

fn objection(_: &Facts, _: &Memory, ranking: &Ranking) -> Option<Text> {
    let is_own = |ranked: &Ranked| {
        ranked.cause == Cause::DeviceImbalance && ranked.confidence != Confidence::Possible
    };
    if ranking.causes.iter().any(is_own) {
        return Some(tr!(
            "the other processes on the device are this job's own",
            "这张卡上的其他进程就是本任务自己的"
        ));
    }
    ranking.refutation(Cause::OtherProcess)
}

fn adapt(step: &mut Step, Facts { failure, machine, ledger, .. }: &Facts, memory: &Memory) {
    let listed = machine.gpus.iter().flat_map(|gpu| &gpu.processes).chain(&ledger.holders);
    let others = listed.filter(|&holder| Some(holder) != memory.usage.own_holder.as_ref());
    if let Some(largest) = others.max_by_key(|holder| holder.bytes) {
        let (pid, size) = (largest.pid, Bytes(largest.bytes));
        step.action = tr!(
            "stop process {pid}, which holds {size}, if it is yours; or run elsewhere",
            "进程 {pid} 占用了 {size}，如果是你的就停掉它；否则换个地方运行"
        );
    }
    match machine.gpus.iter().find(|gpu| share(gpu.used, gpu.total) < 0.1) {
        _ if !failure.on_device() => step.changes.clear(),
        Some(idle) if machine.gpus.len() > 1 => {
            step.changes = vec![Env("CUDA_VISIBLE_DEVICES", Number(idle.index as f64))]
        }
        _ if failure.device.is_some_and(|kind| kind != DeviceKind::Cuda) => {
            step.changes =
                failure.monitor().map(|monitor| Command(monitor, None)).into_iter().collect()
        }
        _ => {}
    }
}
