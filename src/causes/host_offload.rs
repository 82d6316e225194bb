use super::prelude::*;

const PAGE: Page = page! {
    title: "state offloaded from the device fills RAM", "卸载到主机的状态占满了内存";
    about: "Offloading saves device memory by spending RAM: about 16 bytes for each trained parameter, on each node however many devices it has.",
        "offload 是用内存换显存：每个可训练参数约占 16 字节内存，与节点上有几张卡无关。";
    check: "watch free -g through the first optimizer step", "在第一次优化器更新期间观察 free -g";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[DisableOffload, MoreMemory, TrainFewerParams]).explains(&[
        Cause::Weights,
        Cause::HostWorkers,
        Cause::MemoryCap,
    ]);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.on_host() {
        return;
    }
    if failure.is(Kind::OffloadSpace) {
        case.support(Message, Decisive).because(tr!(
            "the engine asked for more RAM to offload into than there is",
            "引擎申请用于卸载的内存超过了实际内存"
        ));
    }
    case.support_if(Clue::InOffloadOptimizer, Strong).because(tr!(
        "it failed in an offload optimizer, which keeps its state in RAM",
        "失败发生在 offload 优化器中，它把状态放在内存里"
    ));

    let largest = ledger.holders.iter().map(|holder| holder.bytes).max();
    if let Some((held, need)) =
        largest.zip(memory.floor.offloaded).filter(|_| job.role == Role::Trains)
        && !failure.in_model_memory
        && (0.75..1.25).contains(&share(held, need.bytes))
    {
        let (held, sum) = (Bytes(held), arithmetic::sum(need));
        case.support(Figures, Sign).because(tr!(
            "one process holds {held}, about the state of training: {sum}",
            "有一个进程占用了 {held}，约等于训练状态的大小：{sum}",
            sum
        ));
    }
    let offloads = job.settings.is_on(Key::Offload) && !clues.has(Clue::InDataSet);
    if offloads {
        let weight = if job.steps_done < 10 { Strong } else { Hint };
        case.support_at(Settings, weight, job.settings.cite(Key::Offload)).because(tr!(
            "offloading is on, so weights or optimizer state live in RAM",
            "已开启 offload，权重或优化器状态放在内存里"
        ));
    } else if failure.is_kill()
        && job.settings.count(Key::ZeroStage) == Some(3)
        && job.settings.switch(Key::Offload).is_none()
    {
        case.support_at(Settings, Hint, job.settings.cite(Key::ZeroStage)).because(tr!(
            "ZeRO-3 is often configured to offload to RAM",
            "ZeRO-3 的配置常常会卸载到内存"
        ));
    }
    case.support_if_undone(DisableOffload, if job.steps_done < 10 { Sign } else { Hint });
    if let Some(need) =
        memory.floor.offloaded.filter(|_| offloads || clues.has(Clue::InOffloadOptimizer))
    {
        let (billions, each, need) =
            (need.parameters as f64 / 1e9, need.bytes_each, Bytes(need.bytes));
        case.support_at(Figures, Faint, job.settings.cite(Key::Model)).because(tr!(
            "full training offloads about {billions:.1} B parameters × {each} bytes = {need}",
            "全量训练约需卸载 {billions:.1} B 参数 × {each} 字节 = {need}"
        ));
    }
}
