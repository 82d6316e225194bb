//! One request is near or beyond the whole capacity.

use super::prelude::*;

/// Where the capacity is not stated, requests above these are beyond nearly every device or host.
const ANY_DEVICE: u64 = 64 * GIB;
const ANY_HOST: u64 = 128 * GIB;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if let Some(rise) = incident
        .measured
        .as_ref()
        .and_then(|measured| measured.jump())
        .filter(|_| incident.is_kill())
        .map(Bytes)
    {
        case.support_at(
            Faint,
            [],
            tr!(
                "measured memory did not creep up: it jumped by {rise} at the end",
                "实测内存不是逐渐上升，而是在最后突增了 {rise}"
            ),
        );
    }
    if incident.is(Kind::Overflow) {
        return case.support(
            Strong,
            tr!(
                "the size overflowed before anything was requested",
                "还没申请内存，大小就已经溢出"
            ),
        );
    }
    if incident.is(Kind::InputCopy) {
        case.support(Sign, tr!("it failed copying an input to the device in one piece, as fit(x, y) does with a whole array", "失败发生在把输入整块复制到显卡时，fit(x, y) 会这样复制整个数组"));
    }
    if incident.on_device() && incident.works_on_arrays() {
        case.support_if(
            Clue::InDataSet,
            Sign,
            tr!("it failed putting a whole table on the device", "失败发生在把整张表放到显卡上时"),
        );
        case.support_if(
            Clue::SaysLargeDataSet,
            Sign,
            tr!("the reporter describes a large data set", "报告者提到数据集很大"),
        );
    }
    // These ask for many tensors in one block.
    let is_pool = incident.is_serving()
        || [Kind::Pool, Kind::Mapping, Kind::EngineBuild, Kind::OffloadSpace]
            .iter()
            .any(|&kind| incident.is(kind));
    let Some(requested) =
        incident.requested().filter(|_| !is_pool && (incident.on_device() || incident.on_host()))
    else {
        return;
    };
    let request = Bytes(requested);
    let card = incident.machine.card.as_ref().filter(|_| incident.on_device());
    // XLA asks for all of a program's temporaries in one block.
    let is_program = incident.framework == Framework::Jax
        && requested / 2 < incident.capacity().unwrap_or(ANY_DEVICE);
    let is_batch =
        incident.figures.shape.len() >= 4 && incident.in_model_memory() && requested < ANY_HOST;
    let is_explained = is_program
        || is_batch
        || (incident.has(Clue::SaysLargeInput) || incident.has(Clue::InTileable))
            && requested < ANY_DEVICE;
    let weight = if is_explained { Faint } else { Sign };

    match incident.capacity() {
        Some(_) if is_program => {}
        Some(capacity) if requested >= capacity - capacity / 10 => {
            let capacity = Bytes(capacity);
            case.support(
                weight,
                tr!(
                    "a single request is for {request}, and there is only {capacity} in all",
                    "单次就申请 {request}，而总容量只有 {capacity}"
                ),
            );
        }
        None if let Some(card) = card.filter(|card| requested >= card.memory_at_most) => {
            let name = &card.name;
            case.support(
                weight,
                tr!(
                    "one request of {request} is more than any {name} has",
                    "单次申请 {request}，超过了任何一款 {name} 的显存"
                ),
            );
        }
        None if requested >= if incident.on_device() { ANY_DEVICE } else { ANY_HOST } => {
            case.support(
                weight,
                tr!(
                    "one request of {request} is more than nearly any machine has",
                    "单次申请 {request}，几乎没有机器能满足"
                ),
            );
        }
        _ if incident.is(Kind::BufferLimit) => case.support(
            weight,
            tr!(
                "{request} is more than the device allows one buffer",
                "{request} 超过了设备对单个缓冲区的限制"
            ),
        ),
        _ => {}
    }
    if requested < GIB {
        return;
    }
    if let Some(side) = incident.square_side().filter(|_| incident.figures.shape.len() == 2) {
        case.support(Sign, tr!("the shape is {side} × {side}: every item against every other, by design or by broadcasting", "形状是 {side} × {side}：两两配对，可能是算法如此，也可能是广播出错"));
    }
    case.support_if(
        Clue::LossBroadcasts,
        Strong,
        tr!(
            "the loss warned that its target and input differ in shape, so they broadcast",
            "loss 警告过 target 与 input 形状不同，二者会被广播"
        ),
    );
    case.support_if(
        Clue::InAllPairs,
        Sign,
        tr!("it failed comparing every item with every other", "失败发生在两两比较所有元素时"),
    );
    case.support_if(
        Clue::InDensify,
        Sign,
        tr!("it failed making sparse data dense", "失败发生在把稀疏数据转为稠密时"),
    );
}
