//! The working memory of one pass is too large.

use super::prelude::*;
use crate::incident::Tensor;
use crate::vocab::percent;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.in_model_memory() {
        return;
    }
    if incident.phase == Some(Phase::Load) {
        return case.refute(tr!(
            "it failed while loading the model, before any batch",
            "加载模型时就失败了，还没有处理任何 batch"
        ));
    }
    if incident.is(Kind::ComputeBuffer) {
        case.support(
            Strong,
            tr!(
                "the buffer that failed holds one batch's intermediate results",
                "分配失败的是存放一个 batch 中间结果的缓冲区"
            ),
        );
    }
    if incident.is(Kind::WarmUp) || incident.has(Clue::InEngineProfile) {
        case.support(
            Sign,
            tr!(
                "the engine's trial run at its largest batch failed",
                "引擎按最大 batch 试运行时失败"
            ),
        );
    }
    case.support_if_sized(&[Tensor::FeedForward, Tensor::Hidden], Usual);
    case.support_if(
        Clue::InTileable,
        Usual,
        tr!(
            "it failed while decoding or enlarging an image, which takes memory by the pixel",
            "失败发生在解码或放大图像时，所需内存与像素数成正比"
        ),
    );
    case.support_if(
        Clue::SaysLargeBatch,
        Usual,
        tr!("the reporter ties it to a larger batch", "报告者提到与更大的 batch 有关"),
    );
    case.support_if(
        Clue::SaysLargeInput,
        Usual,
        tr!("the reporter points to the size of the input", "报告者提到了输入的大小"),
    );
    if let [batch, _, _, ..] = incident.figures.shape[..]
        && batch > 1
    {
        let shape = &incident.figures.shape;
        case.support(
            Usual,
            tr!(
                "the tensor {shape:?} grows with its first dimension, {batch}",
                "张量 {shape:?} 的大小随第一维 {batch} 增长"
            ),
        );
    }

    let in_pass = incident.in_phase(&[
        Phase::Forward,
        Phase::Backward,
        Phase::Loss,
        Phase::Eval,
        Phase::Generate,
    ]);
    // Paddle counts other processes among what is allocated.
    let is_full = incident.framework != Framework::Paddle && incident.is_full() == Some(true);
    let weight =
        if in_pass || is_full && incident.is_training() == Some(true) { Usual } else { Fallback };
    let tensors = incident.bytes(Field::Allocated).zip(incident.capacity()).filter(|_| is_full);
    let text = match tensors {
        Some((tensors, capacity)) if tensors > capacity => {
            let (tensors, capacity) = (Bytes(tensors), Bytes(capacity));
            tr!(
                "this job's own tensors take {tensors}, so they had outgrown the {capacity} and spilled into RAM",
                "本任务自己的张量有 {tensors}，已超出 {capacity} 并溢出到内存"
            )
        }
        Some((tensors, capacity)) => {
            let (share, tensors, capacity) =
                (percent(tensors, capacity), Bytes(tensors), Bytes(capacity));
            tr!(
                "this job's own tensors fill {tensors} of {capacity} ({share}%)",
                "本任务自己的张量占了 {capacity} 中的 {tensors}（{share}%）"
            )
        }
        None if in_pass => {
            tr!(
                "it failed while running the model, not while loading it",
                "失败发生在运行模型时，而不是加载时"
            )
        }
        None => tr!("this is the commonest cause", "这是最常见的原因"),
    };
    case.support(weight, text);

    let cards = incident.device_count();
    let is_copied =
        incident.is_training() != Some(false) && !incident.is_sharded() && !incident.is_serving();
    if cards > 1
        && is_copied
        && incident.on_device()
        && incident.ranks.is_empty()
        && incident.count(Field::Index) == Some(0)
    {
        let cite = incident.settings.cite(Key::Devices).or(incident
            .machine
            .gpus
            .first()
            .map(|gpu| &gpu.cite));
        case.support_at(Faint, cite, tr!(
            "several cards do not pool their memory: in data-parallel training each holds the whole model and its part of the batch",
            "多张卡的显存不会合并：数据并行时，每张卡都要放下整个模型和自己那部分 batch"
        ));
    }
}
