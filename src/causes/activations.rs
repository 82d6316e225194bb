use super::prelude::*;

const PAGE: Page = page! {
    title: "the batch or input is too large for the memory", "batch 或输入太大，放不下";
    about: "A pass keeps the output of every layer, and training keeps it until the backward pass. That memory grows with the batch, the sequence length and the number of pixels.",
        "一次计算要保存每一层的输出，训练时还要一直保留到反向传播。这部分显存随 batch、序列长度和像素数增长。";
    check: "run one step at batch size 1: if that fits, this is the cause",
        "用 batch size 1 跑一步：如果能跑通，就是这个原因";
};

pub(super) const RULE: Rule = Rule::new(
    PAGE,
    signals,
    &[ReduceBatch, ReduceInput, MixedPrecision, GradientCheckpointing, Chunk, CpuOffload],
)
.first_fixes(first_fixes)
.better_check(better_check);

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, job, machine, ledger, clues, .. } = facts;
    if !failure.in_model_memory {
        return;
    }
    if failure.phase == Some(Phase::Load) {
        return case.refute(tr!(
            "it failed while loading the model, before any batch",
            "加载模型时就失败了，还没有处理任何 batch"
        ));
    }
    if failure.is(Kind::ComputeBuffer) {
        case.support(Strong).because(tr!(
            "the buffer that failed holds one batch's intermediate results",
            "分配失败的是存放一个 batch 中间结果的缓冲区"
        ));
    }
    if failure.is(Kind::WarmUp) || clues.has(Clue::InEngineProfile) {
        case.support(Sign).because(tr!(
            "the engine's trial run at its largest batch failed",
            "引擎按最大 batch 试运行时失败"
        ));
    }
    case.support_if_sized(&[Tensor::FeedForward, Tensor::Hidden], Usual);
    case.support_if(Clue::InTileable, Usual).because(tr!(
        "it failed while decoding or enlarging an image, which takes memory by the pixel",
        "失败发生在解码或放大图像时，所需内存与像素数成正比"
    ));
    case.support_if(Clue::SaysLargeBatch, Usual)
        .because(tr!("the reporter ties it to a larger batch", "报告者提到与更大的 batch 有关"));
    case.support_if(Clue::SaysLargeInput, Usual)
        .because(tr!("the reporter points to the size of the input", "报告者提到了输入的大小"));
    if let [batch, _, _, ..] = ledger.shape[..]
        && batch > 1
    {
        let shape = &ledger.shape;
        case.support(Usual).because(tr!(
            "the tensor {shape:?} grows with its first dimension, {batch}",
            "张量 {shape:?} 的大小随第一维 {batch} 增长"
        ));
    }

    let in_pass = failure.in_phase(&[
        Phase::Forward,
        Phase::Backward,
        Phase::Loss,
        Phase::Eval,
        Phase::Generate,
    ]);
    let is_full = !job.has(Trait::CountsAllProcesses) && memory.usage.is_full == Some(true);
    let weight = if in_pass || is_full && job.role == Role::Trains { Usual } else { Fallback };
    let tensors = ledger.allocated.zip(ledger.capacity).filter(|_| is_full);
    let text = match tensors {
        // Memory that a sleeping engine has unmapped still counts as allocated.
        Some((tensors, capacity))
            if tensors > capacity && !clues.has_any(&[Clue::Windows, Clue::Wsl]) =>
        {
            tr!("this job's own tensors fill the device", "本任务自己的张量占满了显存")
        }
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
    case.support(weight).because(text);

    let cards = job.devices;
    let is_copied = !matches!(job.role, Role::Infers | Role::Serves) && !job.is_sharded;
    if cards > 1
        && is_copied
        && failure.on_device()
        && failure.ranks.is_empty()
        && failure.index == Some(0)
    {
        let cite = job.settings.cite(Key::Devices).or(machine.gpus.first().map(|gpu| &gpu.cite));
        case.support_at(Faint, cite).because(tr!(
            "several cards do not pool their memory: in data-parallel training each holds the whole model and its part of the batch",
            "多张卡的显存不会合并：数据并行时，每张卡都要放下整个模型和自己那部分 batch"
        ));
    }
}

fn first_fixes(Facts { failure, job, ledger, clues, .. }: &Facts, _: &Memory) -> &'static [Fix] {
    let is_text = job.settings.get(Key::SeqLen).is_some() || job.has(Trait::ReadsText);
    match job.role {
        _ if job.has(Trait::PlacesLayers) => {
            &[ReduceBatch, EfficientAttention, ReduceContext, CpuOffload]
        }
        Role::Computes => &[Chunk, StreamData, SmallerDtype],
        Role::Serves => &[ReduceBatch, AdjustReservation, ReduceContext],
        _ if clues.has(Clue::InTileable) && job.batch <= Some(1) => {
            &[Chunk, ReduceInput, SmallerDtype]
        }
        _ if clues.has_any(&[Clue::InTileable, Clue::InAllPairs]) => &[Chunk, ReduceInput],
        _ if failure.device == Some(DeviceKind::Mps) && ledger.limit.is_some() => {
            &[ReduceBatch, ReduceInput, AdjustReservation]
        }
        _ if clues.has(Clue::SaysLargeInput) && !clues.has(Clue::SaysLargeBatch) => {
            &[ReduceInput, ReduceBatch, Chunk]
        }
        // The weights of such a model take most of the card, and its tools can move them off.
        Role::Infers if job.has(Trait::Diffuses) && job.batch <= Some(1) => {
            &[ReduceInput, CpuOffload, EfficientAttention, SmallerDtype]
        }
        Role::Infers if failure.phase == Some(Phase::Eval) || job.batch > Some(1) => {
            &[ReduceBatch, ReduceInput, NoGrad, Chunk]
        }
        Role::Infers => &[ReduceInput, ReduceBatch, NoGrad, Chunk],
        _ if job.settings.element_size() == Some(4) => {
            &[ReduceBatch, MixedPrecision, GradientCheckpointing]
        }
        _ if is_text || job.is_application => &[ReduceBatch, GradientCheckpointing, ReduceInput],
        _ => &[],
    }
}

fn better_check(Facts { job, clues, .. }: &Facts, _: &Memory) -> Option<Text> {
    let has_one_input = job.batch.map_or(
        clues.has_any(&[Clue::SaysOneInput, Clue::InTileable, Clue::SaysLargeInput]),
        |batch| batch == 1,
    );
    match job.role {
        Role::Computes => Some(super::host_data::RULE.page.check.into()),
        _ if has_one_input => Some(tr!(
            "run one step on an input of half the size: if that fits, this is the cause",
            "把输入缩小一半跑一步：如果能跑通，就是这个原因"
        )),
        _ => job.ran_for(10).map(|_| super::input_spike::RULE.page.check.into()),
    }
}
