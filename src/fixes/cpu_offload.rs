use super::prelude::*;

const PAGE: Page = page! {
    name: "offloading to RAM", "卸载到内存";
    action: "keep part of the model or optimizer in RAM", "把部分模型或优化器状态放到内存里";
    about: "It is much slower, and needs the RAM. It makes a failure on the host worse.",
        "速度会慢很多，而且需要足够的内存。如果耗尽的本来就是内存，它只会更糟。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .needs_words()
    .changes(&[on(Key::Offload), OffloadActivations])
    .tempts(|_, ranking| ranking.first() == Some(Cause::HostOffload))
    .objection(objection)
    .adapt(adapt);

fn objection(facts @ Facts { failure, job, .. }: &Facts, _: &Memory, _: &Ranking) -> Option<Text> {
    let shares_memory = failure.device == Some(DeviceKind::Mps) && !job.has(Trait::PlacesLayers);
    used_up(job.uses(Key::Offload), Fix::CpuOffload, facts).or(if !failure.on_device() {
        Some(tr!(
            "it is RAM that ran out, and offloading needs more of it",
            "耗尽的是内存，卸载只会占用更多"
        ))
    } else {
        shares_memory
            .then(|| tr!("the device and the host share one memory", "设备与主机共用同一块内存"))
    })
}

fn adapt(step: &mut Step, facts: &Facts, _: &Memory) {
    if step.cause == Cause::Activations && facts.job.lever(OffloadActivations).is_some() {
        step.changes = vec![OffloadActivations];
    } else if facts.job.has(Trait::PlacesLayers) {
        step.action = tr!(
            "put fewer layers on the device, and lower the count until it loads",
            "减少放在显卡上的层数，逐步调低直到能加载"
        );
    } else if not_training(facts).is_some() {
        step.action = tr!("keep part of the model in RAM", "把部分模型放到内存里");
    }
}
