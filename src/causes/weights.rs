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

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    let Memory { usage, floor, .. } = memory;
    if !failure.on_device() && !failure.on_host() {
        return;
    }
    if failure.is(Kind::ModelBuffer) {
        case.support(Strong).because(tr!(
            "the memory that was refused is for the model's weights",
            "被拒绝的内存是用来放模型权重的"
        ));
    } else if failure.is_loading() {
        let sign = clues
            .get(Clue::SaysLoading)
            .or(clues.get(Clue::LoadingWeights))
            .or(clues.get(Clue::CodeOnlyLoads))
            .filter(|_| failure.frames.is_empty());
        case.support_at(Sign, sign.or(failure.cite.as_ref())).because(tr!(
            "it failed while loading or building the model",
            "失败发生在加载或构建模型时"
        ));
    }
    let follows_weights = failure.is(Kind::ComputeBuffer) || failure.is(Kind::KvCache);
    if let Some(request) =
        ledger.requested.filter(|&bytes| follows_weights && bytes < 256 * MIB).map(Bytes)
    {
        case.support(Strong).because(tr!(
            "the weights left no room even for a buffer of {request}",
            "权重加载后，连 {request} 的缓冲区都放不下"
        ));
    }
    if failure.is(Kind::NoBatchFits) {
        case.support(Hint)
            .because(tr!("every batch size failed, down to one", "batch 一直减到 1 仍然失败"));
    }
    if !failure.in_model_memory && !failure.is_loading() {
        return;
    }
    // An optimizer's state has the shapes of the weights.
    if failure.phase != Some(Phase::Optimizer) {
        case.support_if_sized(
            &[Tensor::Weight],
            if failure.phase.is_none() { Hint } else { Faint },
        );
    }
    case.support_if(Clue::SaysBatchIsNoHelp, Faint).because(tr!(
        "the reporter says that a smaller batch did not help",
        "报告者说减小 batch 没有用"
    ));

    // Activations come and go, and leave gaps. Weights pack the allocator to the last block.
    let is_packed = ledger.share(usage.idle).is_some_and(|share| share < 0.002);
    if is_packed && failure.phase.is_none() && usage.is_full == Some(true) {
        case.support(Faint).because(tr!(
            "next to nothing is idle, as when tensors are only ever added",
            "几乎没有闲置的缓存，像是只分配、不释放"
        ));
    }
    if let Some(sum) = floor.weights_in_use.map(arithmetic::sum) {
        case.support_at(Sign, job.settings.cite(Key::Model).into_iter().chain(&failure.cite))
            .because(tr!(
                "what is in use is about the weights alone: {sum}",
                "已占用的量约等于权重本身：{sum}",
                sum
            ));
    }
    let Some((need, capacity)) = floor.weights.zip(ledger.capacity) else { return };
    let room = capacity as f64
        * job.settings.number(Key::Fraction).filter(|_| job.role == Role::Serves).unwrap_or(1.0);
    let weight = match need.bytes as f64 / room {
        _ if job.steps_done > 2 || ledger.request_is_large() && !failure.is_loading() => {
            return;
        }
        0.95.. if failure.is(Kind::KvCache) => Strong,
        FULL.. => Sign,
        0.25.. if failure.is_loading() => Faint,
        _ => return,
    };
    let (sum, capacity) = (arithmetic::sum(need), Bytes(capacity));
    let cite =
        job.settings.cite(Key::Params).or(job.settings.cite(Key::Model)).or(failure.cite.as_ref());
    case.support_at(weight, cite).because(tr!(
        "{sum}, of {capacity} in all",
        "{sum}，而总容量是 {capacity}",
        sum
    ));
}

fn first_fixes(Facts { failure, job, clues, .. }: &Facts, memory: &Memory) -> &'static [Fix] {
    match job.role {
        _ if job.has(Trait::PlacesLayers) && failure.on_host() => {
            &[SmallerModel, ReduceContext, MoreMemory]
        }
        _ if job.has(Trait::PlacesLayers) => &[CpuOffload, Quantize, SmallerModel],
        _ if job.has(Trait::QuantizesOnLoad) => &[Quantize, SmallerModel],
        _ if job.has(Trait::ComesInSizes) => &[SmallerModel],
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
            &[ShardModel, Quantize, SmallerDtype]
        }
        _ if clues.has(Clue::UnderDiffusion) || job.has(Trait::Diffuses) => {
            &[CpuOffload, SmallerDtype, Quantize]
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
