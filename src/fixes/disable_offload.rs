use super::prelude::*;

const PAGE: Page = page! {
    name: "no offloading", "关闭 offload";
    action: "stop offloading to RAM; this costs device memory instead",
        "不再卸载到内存；代价是占用更多显存";
    about: "The state moves back to the device, 10 to 12 bytes a parameter for Adam, divided among sharded ranks. Where that does not fit, DeepSpeed can offload to NVMe.",
        "状态会回到显卡上，Adam 每个参数约 10 到 12 字节，分片时由各 rank 分担。如果放不下，DeepSpeed 可以卸载到 NVMe。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Free)
    .needs_words()
    .changes(&[off(Key::Offload), OffloadToDisk, Unpin, off(Key::PinMemory)])
    .adapt(adapt);

fn adapt(step: &mut Step, facts: &Facts, memory: &Memory) {
    if facts.failure.is(Kind::Pinned) {
        step.action = tr!("pin less host memory", "少用锁页内存");
        step.changes = first_possible(&[Unpin, off(Key::PinMemory)], facts);
    } else if let Some(sum) = memory
        .floor
        .beyond_devices
        .and_then(|need| facts.job.lever(OffloadToDisk).map(|_| causes::sum(need)))
    {
        // State that the devices cannot take back has only the disk left.
        step.action = tr!(
            "offload to an NVMe disk under ZeRO-3; without offloading, each device would have to hold {sum}",
            "在 ZeRO-3 下改为卸载到 NVMe 硬盘；如果不卸载，每张卡要放下 {sum}",
            sum
        );
        (step.changes, step.cost) = (vec![OffloadToDisk], Cost::Slower);
    }
}
