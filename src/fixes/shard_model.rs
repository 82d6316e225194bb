use super::prelude::*;

const PAGE: Page = page! {
    name: "sharding", "模型分片";
    action: "split the model across several devices", "把模型切分到多张卡上";
    about: "Data parallelism copies the model, so more devices alone save nothing. ZeRO and FSDP split weights and optimizer state, and leave activations as they are.",
        "数据并行会复制模型，所以只加卡并不省显存。ZeRO 和 FSDP 切分权重和优化器状态，激活值不变。";
};

pub(super) const REMEDY: Remedy = Remedy::new(PAGE, Cost::Slower)
    .needs_words()
    .changes(&[on(Key::Sharded)])
    .objection(objection)
    .adapt(adapt);

fn objection(facts: &Facts, memory: &Memory, _: &Ranking) -> Option<Text> {
    // A budget weighs sharding together with the other changes.
    let too_much = memory.floor.beyond_sharding.filter(|_| memory.budget.is_none()).map(|need| {
        let (each, devices) = (Bytes(need.bytes), need.devices);
        tr!(
            "even over all {devices} devices, training every parameter takes {each} of each",
            "即使分到全部 {devices} 张卡上，全参训练每张卡仍需 {each}"
        )
    });
    used_up(facts.job.is_sharded, Fix::ShardModel, facts).or(off_device(facts)).or(too_much)
}

fn adapt(step: &mut Step, Facts { job, .. }: &Facts, memory: &Memory) {
    step.count = memory
        .budget
        .as_ref()
        .filter(|_| job.role == Role::Serves)
        .and_then(|budget| budget.devices_for());
    if job.is_sharded {
        step.changes = vec![For(Fix::ShardModel)];
    } else if let Some(count) = step.count {
        step.action = tr!(
            "split the model across {count} devices, if you have them",
            "如果有 {count} 张卡，把模型切分到这些卡上"
        );
    } else if job.devices == 1 {
        step.action = tr!(
            "split the model across several devices, if you have them",
            "如果有多张卡，把模型切分到多张卡上"
        );
    }
}
