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

const LARGE_MICRO_BATCH: u64 = 2048;

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, clues, .. } = facts;
    match failure.phase {
        _ if !failure.in_model_memory => return,
        _ if ledger.request_is_corrupt() => {
            return case.refute(tr!(
                "no batch makes a request of that size",
                "没有哪个 batch 会产生这么大的申请"
            ));
        }
        Some(Phase::Load) => {
            return case.refute(tr!(
                "it failed while loading the model, before any batch",
                "加载模型时就失败了，还没有处理任何 batch"
            ));
        }
        Some(Phase::Save) => {
            return case.refute(tr!(
                "it failed while saving the model, not on a batch",
                "失败发生在保存模型时，与 batch 无关"
            ));
        }
        _ => {}
    }
    if failure.is(Kind::ComputeBuffer) {
        case.support(Message, Strong).because(tr!(
            "the buffer that failed holds one batch's intermediate results",
            "分配失败的是存放一个 batch 中间结果的缓冲区"
        ));
    }
    if let Some(tokens @ LARGE_MICRO_BATCH..) = job.batch.filter(|_| job.has(Trait::PlacesLayers)) {
        case.support_at(Settings, Hint, job.settings.cite(job.batch_key)).because(tr!(
            "it computes {tokens} tokens at once, several times the usual",
            "一次计算 {tokens} 个 token，是通常的好几倍"
        ));
    }
    if job.reads_prompts_whole() {
        case.support_at(Settings, Hint, []).because(tr!(
            "chunked prefill is off, so one step reads whole prompts, however long",
            "分块 prefill 已关闭，无论提示词多长，都会在一步内整个读入"
        ));
    }
    if failure.is(Kind::WarmUp) || clues.has(Clue::InEngineProfile) {
        case.support(Message, Sign).because(tr!(
            "the engine's trial run at its largest batch failed",
            "引擎按最大 batch 试运行时失败"
        ));
    }
    case.support_if_sized(&[Tensor::FeedForward, Tensor::Hidden], Usual);
    case.support_if(Clue::InTileable, Hint).because(tr!(
        "it failed while decoding or enlarging an image, which takes memory by the pixel",
        "失败发生在解码或放大图像时，所需内存与像素数成正比"
    ));
    case.support_if(Clue::SaysDecoding, Usual).because(tr!(
        "the reporter places it in decoding or enlarging an image",
        "报告者说问题出现在解码或放大图像时"
    ));
    case.support_if(Clue::InAllPairs, Fair)
        .because(tr!("it failed comparing all pairs in an input", "失败发生在对输入做两两比较时"));
    case.support_if(Clue::SaysLargeBatch, Fair)
        .because(tr!("the reporter ties it to a larger batch", "报告者提到与更大的 batch 有关"));
    case.support_if(Clue::SaysLargeInput, Fair)
        .because(tr!("the reporter points to the size of the input", "报告者提到了输入的大小"));
    if let [batch, _, _, ..] = ledger.shape[..]
        && batch > 1
    {
        let shape = &ledger.shape;
        case.support(Figures, Fair).because(tr!(
            "the tensor {shape:?} grows with its first dimension, {batch}",
            "张量 {shape:?} 的大小随第一维 {batch} 增长"
        ));
    }

    if failure.in_phase(&[
        Phase::Forward,
        Phase::Backward,
        Phase::Loss,
        Phase::Eval,
        Phase::Generate,
    ]) {
        case.support(Frames, Faint).because(tr!(
            "it failed while running the model, not while loading it",
            "失败发生在运行模型时，而不是加载时"
        ));
    }
    match minor_pass(facts).map(Bytes) {
        Some(size) => case.doubt(Measurement, Hint).because(tr!(
            "the pass itself holds only {size}, with its request",
            "这次计算连同申请量在内也只占 {size}"
        )),
        None => own_tensors(facts, memory, case),
    }
    copies(facts, case);
    other_runs(facts, case);
    if clues.has(Clue::SaysBatchIsNoHelp) {
        case.doubt_if(Clue::SaysInputIsNoHelp, Hint).because(tr!(
            "neither a smaller batch nor a smaller input helped",
            "减小 batch 和缩小输入都没有用"
        ));
    }
}

/// What the probe found in the pass, if that is a small part of the memory.
fn minor_pass(Facts { ledger, probe, .. }: &Facts) -> Option<u64> {
    const MINOR: f64 = 0.1;
    let bytes = probe.as_ref()?.held_by_pass()?.saturating_add(ledger.requested?);
    (ledger.share(Some(bytes))? < MINOR).then_some(bytes)
}

fn own_tensors(
    Facts { failure, job, ledger, clues, probe, .. }: &Facts,
    memory: &Memory,
    case: &mut Case,
) {
    let is_full = !job.has(Trait::CountsAllProcesses) && memory.usage.is_full == Some(true);
    // In RAM, what is in use has the interpreter and its libraries in it.
    let found = probe.as_ref().filter(|_| failure.on_host()).map(|probe| probe.found);
    let text = match found.or(ledger.allocated).zip(ledger.capacity).filter(|_| is_full) {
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
        None => return,
    };
    // Weights come a small tensor at a time, and a pass asks for all of a batch at once.
    let is_pass = ledger.request_is_large() || job.role == Role::Trains && failure.phase.is_some();
    case.support(Figures, if is_pass { Fair } else { Faint }).because(text);
}

fn other_runs(Facts { runs, .. }: &Facts, case: &mut Case) {
    let smaller = runs
        .passed
        .iter()
        .find(|(name, _)| ![Key::Context, Key::Workers].iter().any(|key| key.id() == *name));
    if let Some((name, value)) = smaller {
        case.support_at(Runs, Sign, []).because(tr!(
            "another run passed with {name}={value}",
            "另一次运行在 {name}={value} 时成功了"
        ));
    }
    if runs.has_passed_as_it_is {
        case.doubt(Runs, Fair)
            .because(tr!("a run that was no smaller passed", "有一次规模不比它小的运行成功了"));
    }
    if let Some(batch) = runs.same_request_at {
        case.doubt(Runs, Sign).because(tr!(
            "the request was the same at a batch of {batch}",
            "batch 为 {batch} 时的申请量完全相同"
        ));
    }
}

fn copies(Facts { failure, job, machine, .. }: &Facts, case: &mut Case) {
    let cards = job.devices;
    let is_copied = !matches!(job.role, Role::Infers | Role::Serves) && !job.is_sharded;
    if cards > 1
        && is_copied
        && failure.on_device()
        && failure.ranks.is_empty()
        && failure.index == Some(0)
    {
        let cite = job.settings.cite(Key::Devices).or(machine.gpus.first().map(|gpu| &gpu.cite));
        case.support_at(Settings, Faint, cite).because(tr!(
            "several cards do not pool their memory: in data-parallel training each holds the whole model and its part of the batch",
            "多张卡的显存不会合并：数据并行时，每张卡都要放下整个模型和自己那部分 batch"
        ));
    }
}

fn first_fixes(
    facts @ Facts { failure, job, ledger, clues, .. }: &Facts,
    _: &Memory,
) -> &'static [Fix] {
    let is_text = job.settings.get(Key::SeqLen).is_some() || job.has(Trait::ReadsText);
    // What follows the last step of denoising is the decoder.
    let has_denoised = job.role == Role::Infers
        && job.subject == Subject::Diffusion
        && job.progress.as_ref().is_some_and(|progress| progress.step.is_last);
    let is_tileable = has_denoised || clues.has_any(&[Clue::InTileable, Clue::SaysDecoding]);
    match job.role {
        Role::Infers | Role::Unknown if is_tileable && job.batch <= Some(1) => {
            &[Chunk, ReduceInput, CpuOffload, SmallerDtype]
        }
        _ if job.has(Trait::PlacesLayers) && job.subject != Subject::Diffusion => {
            &[ReduceBatch, EfficientAttention, ReduceContext, CpuOffload]
        }
        Role::Computes => &[Chunk, StreamData, SmallerDtype],
        Role::Serves => &[ReduceBatch, AdjustReservation, ReduceContext],
        Role::Trains if clues.has(Clue::InAllPairs) => {
            &[Chunk, ReduceBatch, ReduceInput, CpuOffload]
        }
        _ if is_tileable || clues.has(Clue::InAllPairs) => &[Chunk, ReduceInput],
        _ if failure.device == Some(DeviceKind::Mps) && ledger.limit.is_some() => {
            &[ReduceBatch, ReduceInput, AdjustReservation]
        }
        _ if clues.has(Clue::SaysLargeInput) && !clues.has(Clue::SaysLargeBatch) => {
            &[ReduceInput, ReduceBatch, Chunk]
        }
        Role::Infers if job.batch > Some(1) => &[ReduceBatch, ReduceInput, NoGrad, Chunk],
        // The weights of such a model take most of the card, and its tools can move them off.
        Role::Infers if job.subject == Subject::Diffusion => {
            &[ReduceInput, CpuOffload, ReduceBatch, EfficientAttention, SmallerDtype, Chunk]
        }
        Role::Infers if facts.has_batch() => &[ReduceBatch, ReduceInput, NoGrad, Chunk],
        Role::Infers if job.subject == Subject::Language => {
            &[ReduceInput, NoGrad, Quantize, EfficientAttention]
        }
        Role::Infers => &[ReduceInput, NoGrad, Chunk, SmallerDtype],
        _ if job.settings.element_size() == Some(4) => {
            &[ReduceBatch, MixedPrecision, GradientCheckpointing]
        }
        _ if job.subject == Subject::Language => {
            &[ReduceBatch, GradientCheckpointing, ReduceInput, Quantize]
        }
        Role::Trains if job.subject == Subject::Diffusion && !job.uses(Key::Lora) => {
            &[ReduceBatch, GradientCheckpointing, LighterOptimizer]
        }
        _ if is_text || job.is_application || job.subject == Subject::Diffusion => {
            &[ReduceBatch, GradientCheckpointing, ReduceInput]
        }
        Role::Unknown if ledger.request_is_large() && ledger.shape.is_empty() => {
            &[ReduceBatch, ReduceInput, Chunk]
        }
        _ => &[],
    }
}

fn better_check(facts @ Facts { job, clues, .. }: &Facts, _: &Memory) -> Option<Text> {
    let has_one_input =
        !facts.has_batch() || job.batch.is_none() && clues.has(Clue::SaysLargeInput);
    match job.role {
        Role::Computes => Some(super::host_data::RULE.page.check.into()),
        _ if has_one_input => Some(tr!(
            "run one step on an input of half the size: if that fits, this is the cause",
            "把输入缩小一半跑一步：如果能跑通，就是这个原因"
        )),
        _ => job.ran_for(10).map(|_| super::input_spike::RULE.page.check.into()),
    }
}
