use super::prelude::*;

const PAGE: Page = page! {
    title: "the model's weights do not fit", "模型权重放不下";
    about: "Weights take 4 bytes a parameter in fp32, 2 in fp16 or bf16, and a little over half a byte in 4 bits. No batch size changes that.",
        "每个参数在 fp32 下占 4 字节，fp16 或 bf16 下占 2 字节，4 位量化下略多于半字节。这与 batch size 无关。";
    check: "load the model and run nothing: see how much memory that alone takes",
        "只加载模型、不做计算，看看占用多少";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[SmallerDtype, Quantize, CpuOffload, SmallerModel, ShardModel])
        .first_fixes(first_fixes)
        .better_check(better_check);

/// Weights that take this much of a device leave a batch of one too little.
const HALF: f64 = 0.5;
/// And these leave more than half, even in a type twice as wide.
const SMALL: f64 = 0.25;
/// No one matrix of a model that nearly fits takes this much of the device.
const LARGE_SHARE: f64 = 0.1;

fn signals(facts @ Facts { failure, ledger, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.on_device() && !failure.on_host() {
        return;
    }
    // Once a model has run, the probe has counted all of it.
    let has_run = facts.probe.as_ref().is_some_and(|probe| probe.held_by_pass().is_some());
    if let Some(weights) =
        memory.floor.weights.filter(|_| has_run && facts.job.settings.get(Key::Params).is_some())
        && ledger.share(Some(weights.bytes)).is_some_and(|share| share < SMALL)
    {
        let size = Bytes(weights.bytes);
        return case.refute(tr!("the weights take only {size}", "权重只占 {size}"));
    }
    by_the_work(facts, case);
    let follows_weights = failure.is(Kind::ComputeBuffer) || failure.is(Kind::KvCache);
    if let Some(request) =
        ledger.requested.filter(|&bytes| follows_weights && bytes < 256 * MIB).map(Bytes)
    {
        case.support(Figures, Strong).because(tr!(
            "the weights left no room even for a buffer of {request}",
            "权重加载后，连 {request} 的缓冲区都放不下"
        ));
    }
    if failure.is(Kind::KvCache) && ledger.room == Some(0) {
        case.support(Figures, Strong).because(tr!(
            "the weights took all of the engine's share, so no context is short enough",
            "权重已占满引擎的全部份额，上下文再短也放不下"
        ));
    }
    if failure.is(Kind::NoBatchFits) {
        case.support(Message, Hint)
            .because(tr!("every batch size failed, down to one", "batch 一直减到 1 仍然失败"));
    }
    let Facts { job, clues, .. } = facts;
    let is_at_start = failure.phase.is_none() && job.steps_done == 0 && !clues.has(Clue::SaysLate);
    if failure.is(Kind::Kill)
        && is_at_start
        && job.subject.has_large_models()
        && job.role != Role::Trains
    {
        case.support(Output, Usual).because(tr!(
            "no work was logged, and a large model passes through RAM as it loads",
            "还没有任何进度，而大模型加载时要先经过内存"
        ));
    }
    if failure.in_model_memory || failure.is_loading() {
        case.weigh_runs_for_fixed_size();
        by_the_reporter(facts, case);
        by_the_request(facts, memory, case);
        by_their_size(facts, memory, case);
    }
}

fn by_the_work(Facts { failure, clues, .. }: &Facts, case: &mut Case) {
    if failure.is(Kind::ModelBuffer) {
        case.support(Message, Strong).because(tr!(
            "the memory that was refused is for the model's weights",
            "被拒绝的内存是用来放模型权重的"
        ));
    } else if failure.is_loading() {
        let signs =
            [Clue::SaysLoading, Clue::LoadingWeights, Clue::CodeOnlyLoads, Clue::NamesLoading];
        let sign = signs
            .into_iter()
            .find_map(|clue| clues.get(clue))
            .filter(|_| failure.frames.is_empty());
        case.support_at(Frames, Sign, sign.or(failure.cite.as_ref())).because(tr!(
            "it failed while loading or building the model",
            "失败发生在加载或构建模型时"
        ));
    } else if failure.phase == Some(Phase::Save) {
        case.support(Frames, Sign).because(tr!(
            "to save or export a model, its weights are gathered, merged or copied",
            "保存或导出模型时，权重要被汇总、合并或复制"
        ));
    }
    case.support_if(Clue::InMerge, Hint).because(tr!(
        "merging an adapter makes a full copy of each weight",
        "合并适配器时，每个权重都要生成一份完整的副本"
    ));
    case.support_if(Clue::InShardGather, Hint).because(tr!(
        "it failed gathering a layer's weights from the other devices",
        "失败发生在从其他卡汇集一层的权重时"
    ));
    case.support_if(Clue::InDequantize, Faint).because(tr!(
        "a quantized layer is widened again for each pass",
        "量化的层每次计算前都要还原"
    ));
}

fn by_the_reporter(Facts { job, clues, .. }: &Facts, case: &mut Case) {
    if clues.has(Clue::SaysBatchIsNoHelp) {
        case.support_if(Clue::SaysInputIsNoHelp, Hint).because(tr!(
            "the reporter says that neither a smaller batch nor a smaller input helped",
            "报告者说减小 batch 和缩小输入都没有用"
        ));
    }
    case.support_if(Clue::SaysBatchIsNoHelp, Faint).because(tr!(
        "the reporter says that a smaller batch did not help",
        "报告者说减小 batch 没有用"
    ));
    if job.role != Role::Trains {
        case.doubt_if(Clue::SaysDecoding, Hint).because(tr!(
            "the model had loaded and run before the decoding",
            "解码之前，模型已经加载并运行过了"
        ));
    }
    if job.role != Role::Trains && job.steps_done == 0 {
        case.support_if(Clue::SaysAtStart, Fair)
            .because(tr!("the reporter says that it fails at the start", "报告者说刚启动就失败"));
    }
}

fn by_the_request(
    Facts { failure, job, ledger, clues, .. }: &Facts,
    Memory { usage, shapes, .. }: &Memory,
    case: &mut Case,
) {
    // An optimizer's state has the shapes of the weights.
    if failure.phase != Some(Phase::Optimizer) {
        case.support_if_sized(
            &[Tensor::Weight],
            if failure.phase.is_none() { Hint } else { Faint },
        );
    }
    let has_run = job.steps_done > 0 || clues.has_any(&[Clue::SaysLate, Clue::SaysOnRepeat]);
    if has_run || usage.is_full != Some(true) {
        return;
    }
    if let Some(shape) = shapes
        .common_matrix
        .as_ref()
        .filter(|_| failure.phase.is_none() && !job.settings.is_quantized())
    {
        let sum = arithmetic::factors(ledger, shape);
        case.support(Figures, Fair).because(tr!(
            "{sum}, which is one matrix of a common language model",
            "{sum}，正是常见大语言模型的一个权重矩阵",
            sum
        ));
    }
    if ledger.request_is_tiny() && job.subject.has_large_models() && job.role != Role::Trains {
        let weight = if failure.phase.is_none() { Usual } else { Faint };
        case.support(Figures, weight).because(tr!("a small request met a full device before any work was done, so no large input filled it", "还没做任何计算，一次很小的申请就遇到显存已满，说明占满它的不是大的输入"));
    }
    // Activations come and go, and leave gaps. Weights pack the allocator to the last block.
    if ledger.share(usage.idle).is_some_and(|share| share < 0.002) && failure.phase.is_none() {
        case.support(Figures, Faint).because(tr!(
            "next to nothing is idle, as when tensors are only ever added",
            "几乎没有闲置的缓存，像是只分配、不释放"
        ));
    }
}

fn by_their_size(facts: &Facts, Memory { floor, capacity, .. }: &Memory, case: &mut Case) {
    let Facts { failure, job, ledger, clues, .. } = facts;
    let cite = job.settings.cite(Key::Params).or(job.settings.cite(Key::Model));
    if let Some(sum) =
        floor.weights_in_use.filter(|_| !clues.has(Clue::SaysLate)).map(arithmetic::sum)
    {
        case.support_at(Figures, Sign, cite.into_iter().chain(&failure.cite)).because(tr!(
            "what is in use is about the weights alone: {sum}",
            "已占用的量约等于权重本身：{sum}",
            sum
        ));
    }
    if let Some(sum) = floor.weights.filter(|_| floor.is_dwarfed).map(arithmetic::sum) {
        case.doubt(Figures, Strong).because(tr!(
            "the request is many times the weights: {sum}",
            "申请量是权重的许多倍：{sum}",
            sum
        ));
    }
    let Some((need, capacity)) = floor.weights.zip(*capacity) else { return };

    if failure.on_device() && !failure.is_loading() && share(need.bytes, capacity) < SMALL {
        let sum = arithmetic::sum(need);
        case.doubt(Figures, Hint).because(tr!(
            "the weights are small beside the device: {sum}",
            "与显存相比权重很小：{sum}",
            sum
        ));
    }
    let room = capacity as f64
        * job.settings.number(Key::Fraction).filter(|_| job.role == Role::Serves).unwrap_or(1.0);
    let weight = match need.bytes as f64 / room {
        _ if job.steps_done > 2 || clues.has_any(&[Clue::SaysLate, Clue::SaysUnderLoad]) => return,
        HALF.. if ledger.request_is_large() && !failure.is_loading() => {
            if facts.has_batch() || ledger.share(ledger.requested) >= Some(LARGE_SHARE) {
                Faint
            } else {
                Usual
            }
        }
        0.95.. if failure.is(Kind::KvCache) => Strong,
        0.95..
            if job.role == Role::Serves
                && !job.has(Trait::PlacesLayers)
                && !failure.is(Kind::CapExceeded) =>
        {
            Strong
        }
        FULL.. => Sign,
        HALF.. if !facts.has_batch() => Hint,
        SMALL.. if failure.is_loading() => Faint,
        _ => return,
    };
    let (sum, capacity) = (arithmetic::sum(need), Bytes(capacity));
    case.support_at(Figures, weight, cite.or(failure.cite.as_ref())).because(tr!(
        "{sum}, of {capacity} in all",
        "{sum}，而总容量是 {capacity}",
        sum
    ));
}

fn first_fixes(Facts { failure, job, .. }: &Facts, memory: &Memory) -> &'static [Fix] {
    match job.role {
        _ if failure.phase == Some(Phase::Save) && failure.on_device() => {
            &[CpuOffload, SmallerDtype]
        }
        _ if job.has(Trait::PlacesLayers) && failure.on_host() => {
            &[SmallerModel, ReduceContext, MoreMemory]
        }
        // Unless the message says which buffer it was, it may have been the cache.
        _ if job.has(Trait::PlacesLayers) && !failure.is(Kind::ModelBuffer) => {
            &[CpuOffload, ReduceContext, Quantize]
        }
        _ if job.has(Trait::PlacesLayers) => &[CpuOffload, Quantize, SmallerModel],
        _ if job.has(Trait::QuantizesOnLoad) => &[Quantize, SmallerModel],
        _ if job.has(Trait::ComesInSizes) || job.subject == Subject::Speech => &[SmallerModel],
        _ if memory.shapes.is_one_huge_matrix => &[SmallerModel, ReduceInput],
        // Loading without a second copy is no help where the one copy is too large.
        _ if failure.on_host()
            && job.settings.weight_size().is_none()
            && memory.floor.overflows_at(4.0) =>
        {
            &[SmallerDtype, MoreMemory, LowMemoryLoad]
        }
        _ if failure.on_host() => &[LowMemoryLoad, MoreMemory, SmallerDtype],
        Role::Serves if job.devices == 1 => &[Quantize, CpuOffload, ShardModel],
        Role::Serves => &[Quantize, ShardModel, CpuOffload],
        _ if job.devices > 1 || failure.device == Some(DeviceKind::Tpu) => {
            &[ShardModel, Quantize, CpuOffload]
        }
        _ if job.subject == Subject::Diffusion => &[CpuOffload, SmallerDtype, Quantize],
        Role::Trains if job.subject == Subject::Language => {
            &[Quantize, TrainFewerParams, CpuOffload]
        }
        _ => &[],
    }
}

fn better_check(Facts { failure, job, .. }: &Facts, _: &Memory) -> Option<Text> {
    if job.role == Role::Serves {
        return Some(tr!(
            "compare the size of the model's files with the memory",
            "对比模型文件的大小与可用容量"
        ));
    }
    (failure.is_loading() && !job.has(Trait::BuildsModels)).then(|| tr!(
        "compare the size of the model's files with the memory; 16-bit files that are loaded in fp32 take twice their size",
        "对比模型文件的大小与可用容量；16 位的文件按 fp32 加载时，占用会翻倍"
    ))
}
