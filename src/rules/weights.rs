//! The model's parameters do not fit.

use super::prelude::*;
use crate::incident::Tensor;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_device() && !incident.on_host() {
        return;
    }
    if incident.is(Kind::ModelBuffer) {
        case.support(
            Strong,
            tr!(
                "the memory that was refused is for the model's weights",
                "被拒绝的内存是用来放模型权重的"
            ),
        );
    } else if incident.is_loading() {
        let sign = incident
            .clue(Clue::SaysLoading)
            .or(incident.clue(Clue::LoadingWeights))
            .or(incident.clue(Clue::CodeOnlyLoads))
            .filter(|_| incident.frames.is_empty());
        case.support_at(
            Sign,
            sign.or(incident.cite.as_ref()),
            tr!("it failed while loading or building the model", "失败发生在加载或构建模型时"),
        );
    }
    let follows_weights = incident.is(Kind::ComputeBuffer) || incident.is(Kind::KvCache);
    if let Some(request) =
        incident.requested().filter(|&bytes| follows_weights && bytes < 256 * MIB).map(Bytes)
    {
        case.support(
            Strong,
            tr!(
                "the weights left no room even for a buffer of {request}",
                "权重加载后，连 {request} 的缓冲区都放不下"
            ),
        );
    }
    if incident.is(Kind::NoBatchFits) {
        case.support(
            Hint,
            tr!("every batch size failed, down to one", "batch 一直减到 1 仍然失败"),
        );
    }
    if !incident.in_model_memory() && !incident.is_loading() {
        return;
    }
    // An optimizer's state has the shapes of the weights.
    if incident.phase != Some(Phase::Optimizer) {
        case.support_if_sized(
            &[Tensor::Weight],
            if incident.phase.is_none() { Hint } else { Faint },
        );
    }
    case.support_if(
        Clue::SaysBatchIsNoHelp,
        Faint,
        tr!("the reporter says that a smaller batch did not help", "报告者说减小 batch 没有用"),
    );

    // Activations come and go, and leave gaps. Weights pack the allocator to the last block.
    let is_packed = incident.share_of_capacity(incident.idle()).is_some_and(|share| share < 0.002);
    if is_packed && incident.phase.is_none() && incident.is_full() == Some(true) {
        case.support(
            Faint,
            tr!(
                "next to nothing is idle, as when tensors are only ever added",
                "几乎没有闲置的缓存，像是只分配、不释放"
            ),
        );
    }
    if let Some(sum) = incident.weights_in_use().map(|(_, need)| need.text) {
        case.support_at(
            Sign,
            incident.settings.cite(Key::Model).into_iter().chain(&incident.cite),
            tr!(
                "what is in use is about the weights alone: {sum}",
                "已占用的量约等于权重本身：{sum}",
                sum
            ),
        );
    }
    let Some((need, capacity)) = incident.weights_need().zip(incident.capacity()) else { return };
    let budget = capacity as f64
        * incident.settings.number(Key::Fraction).filter(|_| incident.is_serving()).unwrap_or(1.0);
    let weight = match need.bytes as f64 / budget {
        _ if incident.steps_done() > 2 || incident.request_is_large() && !incident.is_loading() => {
            return;
        }
        0.95.. if incident.is(Kind::KvCache) => Strong,
        crate::vocab::FULL.. => Sign,
        0.25.. if incident.is_loading() => Faint,
        _ => return,
    };
    let (sum, capacity) = (&need.text, Bytes(capacity));
    let cite = incident
        .settings
        .cite(Key::Params)
        .or(incident.settings.cite(Key::Model))
        .or(incident.cite.as_ref());
    case.support_at(
        weight,
        cite,
        tr!("{sum}, of {capacity} in all", "{sum}，而总容量是 {capacity}", sum),
    );
}
