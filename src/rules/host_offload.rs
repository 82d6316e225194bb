//! State that was moved off the device exhausts RAM.

use super::prelude::*;

/// Adam's two moments and a master copy in fp32, and pinned 16-bit weights and gradients.
const HOST_BYTES_EACH: u64 = 16;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_host() {
        return;
    }
    if incident.is(Kind::OffloadSpace) {
        case.support(
            Decisive,
            tr!(
                "the engine asked for more RAM to offload into than there is",
                "引擎申请用于卸载的内存超过了实际内存"
            ),
        );
    }
    case.support_if(
        Clue::InOffloadOptimizer,
        Strong,
        tr!(
            "it failed in an offload optimizer, which keeps its state in RAM",
            "失败发生在 offload 优化器中，它把状态放在内存里"
        ),
    );
    let offloads = incident.settings.is_on(Key::Offload) && !incident.has(Clue::InDataSet);
    if offloads {
        let weight = if incident.steps_done() < 10 { Strong } else { Hint };
        case.support_at(
            weight,
            incident.settings.cite(Key::Offload),
            tr!(
                "offloading is on, so weights or optimizer state live in RAM",
                "已开启 offload，权重或优化器状态放在内存里"
            ),
        );
    } else if incident.is_kill()
        && incident.settings.count(Key::ZeroStage) == Some(3)
        && incident.settings.switch(Key::Offload).is_none()
    {
        case.support_at(
            Hint,
            incident.settings.cite(Key::ZeroStage),
            tr!("ZeRO-3 is often configured to offload to RAM", "ZeRO-3 的配置常常会卸载到内存"),
        );
    }
    if let Some(parameters) =
        incident.parameters().filter(|_| offloads || incident.has(Clue::InOffloadOptimizer))
    {
        let (billions, need) =
            (parameters as f64 / 1e9, Bytes(parameters.saturating_mul(HOST_BYTES_EACH)));
        case.support_at(Faint, incident.settings.cite(Key::Model), tr!(
            "full training offloads about {billions:.1} B parameters × {HOST_BYTES_EACH} bytes = {need}",
            "全量训练约需卸载 {billions:.1} B 参数 × {HOST_BYTES_EACH} 字节 = {need}"
        ));
    }
}
