//! Why a fix cannot work for an incident.

use crate::incident::Incident;
use crate::parse::{Field, Library};
use crate::rules::Ranking;
use crate::vocab::Fix::{self, *};
use crate::vocab::{
    Cause, Clue, Confidence, DeviceKind, Framework, GIB, Key, Kind, Phase, Resource, Text, tr,
};

/// What people try, or are told by the message to try, for a failure like this one.
pub(super) fn tempting(incident: &Incident, ranking: &Ranking) -> Vec<Fix> {
    let usual = [
        (ReduceBatch, !incident.is(Kind::CompilerKill)),
        (
            AllocatorConfig,
            matches!(incident.framework, Framework::PyTorch | Framework::TensorFlow)
                && incident.resource != Resource::Shm,
        ),
        (RaiseShm, incident.machine.shm.is_some()),
        (CpuOffload, ranking.first() == Some(Cause::HostOffload)),
        (AdjustReservation, incident.is_serving() && incident.framework != Framework::LlamaCpp),
        (
            MixedPrecision,
            ranking.first() == Some(Cause::Activations)
                && incident.settings.element_size() == Some(2),
        ),
        (GradientCheckpointing, incident.settings.is_on(Key::Checkpointing)),
    ];
    usual.into_iter().filter(|&(_, is_tempting)| is_tempting).map(|(fix, _)| fix).collect()
}

pub(super) fn objection(fix: Fix, incident: &Incident, ranking: &Ranking) -> Option<Text> {
    already_done(fix, incident)
        .or_else(|| wrong_memory(fix, incident))
        .or_else(|| wrong_moment(fix, incident, ranking))
        .or_else(|| wrong_cause(fix, ranking))
        .or_else(|| too_little(fix, incident, ranking))
}

fn wrong_cause(fix: Fix, ranking: &Ranking) -> Option<Text> {
    let refuted = |cause| ranking.refutation(cause).map(|reason| reason.text.clone());
    let is_likely = |cause| {
        ranking
            .causes
            .iter()
            .any(|ranked| ranked.cause == cause && ranked.confidence != Confidence::Possible)
    };
    match fix {
        AllocatorConfig => refuted(Cause::Fragmentation),
        FreeDevice if is_likely(Cause::DeviceImbalance) => Some(tr!(
            "the other processes on the device are this job's own",
            "这张卡上的其他进程就是本任务自己的"
        )),
        FreeDevice => refuted(Cause::OtherProcess),
        RaiseShm => refuted(Cause::Shm),
        NoGrad => refuted(Cause::EvalGrad),
        _ => None,
    }
}

fn already_done(fix: Fix, incident: &Incident) -> Option<Text> {
    let settings = &incident.settings;
    let was_tried =
        incident.has(Clue::SaysBatchIsNoHelp) && incident.batch().is_none_or(|batch| batch <= 2);
    let is_on = match fix {
        ReduceBatch if incident.batch() == Some(1) => {
            return Some(match incident.framework {
                Framework::Paddle => tr!(
                    "the batch size is already 1; Paddle prints that advice every time",
                    "batch size 已经是 1；这条建议 Paddle 每次都会打印"
                ),
                _ => tr!("the batch size is already 1", "batch size 已经是 1"),
            });
        }
        ReduceBatch if was_tried || incident.is(Kind::NoBatchFits) => {
            return Some(tr!(
                "smaller batches were tried, and failed too",
                "已经试过更小的 batch，同样失败"
            ));
        }
        ReduceInput if incident.has(Clue::SaysInputIsNoHelp) => {
            return Some(tr!(
                "smaller inputs were tried, and failed too",
                "已经试过更小的输入，同样失败"
            ));
        }
        FewerWorkers
            if settings.count(Key::Workers) == Some(0)
                && !incident.has(Clue::InFork)
                && !incident.is(Kind::WorkerKill)
                && incident.resource != Resource::Shm
                || incident
                    .measured
                    .as_ref()
                    .is_some_and(|measured| measured.processes.len() == 1) =>
        {
            return Some(tr!("there are no workers", "没有 worker 可减"));
        }
        MixedPrecision if incident.uses(Library::Ultralytics) => settings.element_size() != Some(4),
        MixedPrecision => settings.element_size() == Some(2) || settings.is_quantized(),
        SmallerDtype => {
            settings.element_size() == Some(2)
                || settings.is_quantized()
                || incident.is_serving()
                || incident.weights_in_use().is_some_and(|(size, _)| size == 2)
        }
        Quantize => settings.is_quantized() && !incident.is_serving(),
        GradientCheckpointing => {
            settings.is_on(Key::Checkpointing)
                || incident.has(Clue::UnderCheckpointing)
                || incident.uses(Library::BmTrain)
        }
        EfficientAttention => {
            settings.word(Key::Attention).is_some_and(|name| name.contains("flash"))
        }
        TrainFewerParams => settings.is_on(Key::Lora) || incident.uses(Library::Peft),
        CpuOffload => settings.is_on(Key::Offload) && incident.is_training() == Some(true),
        ShardModel => incident.is_sharded(),
        LighterOptimizer => settings.word(Key::Optimizer).is_some_and(|name| name.contains("8bit")),
        AllocatorConfig => {
            settings.is_on(Key::ExpandableSegments) || incident.has(Clue::SaysAllocatorIsNoHelp)
        }
        ReduceWorkspace => settings.is_on(Key::Eager),
        _ => false,
    };
    is_on.then(|| tr!("it is already in use", "已经在使用"))
}

fn wrong_memory(fix: Fix, incident: &Incident) -> Option<Text> {
    match fix {
        CpuOffload if !incident.on_device() => Some(tr!(
            "it is RAM that ran out, and offloading needs more of it",
            "耗尽的是内存，卸载只会占用更多"
        )),
        CpuOffload
            if incident.device == Some(DeviceKind::Mps)
                && incident.framework != Framework::LlamaCpp =>
        {
            Some(tr!("the device and the host share one memory", "设备与主机共用同一块内存"))
        }
        AllocatorConfig | ShardModel if !incident.on_device() => Some(tr!(
            "that is for device memory, which is not what ran out",
            "它针对的是显存，而耗尽的不是显存"
        )),
        AllocatorConfig if incident.has(Clue::AsyncAllocator) => Some(tr!(
            "the cudaMallocAsync allocator has no such options",
            "cudaMallocAsync 分配器没有这些选项"
        )),
        FewerWorkers if incident.framework == Framework::Nccl => Some(tr!(
            "the segment is NCCL's, not a loader's",
            "这段内存是 NCCL 申请的，与 DataLoader 无关"
        )),
        ReduceBatch if incident.resource == Resource::OnChip => Some(tr!(
            "the kernel's need does not depend on the batch",
            "kernel 的需求与 batch 无关"
        )),
        _ => None,
    }
}

fn wrong_moment(fix: Fix, incident: &Incident, ranking: &Ranking) -> Option<Text> {
    let cause = ranking.first();
    let shrinks_pass =
        matches!(fix, ReduceBatch | GradientCheckpointing | MixedPrecision | EfficientAttention)
            || fix == ReduceInput && incident.figures.shape.is_empty();
    if shrinks_pass
        && (incident.is_loading()
            || incident.is(Kind::StartupShare)
            || incident.is(Kind::DeviceQuery)
            || incident.is(Kind::CompilerKill))
    {
        return Some(tr!("it failed before any batch was read", "还没读取任何 batch 就失败了"));
    }
    if shrinks_pass
        && cause == Some(Cause::OptimizerState)
        && incident.phase == Some(Phase::Optimizer)
    {
        return Some(tr!(
            "the optimizer's state is the same size whatever the batch",
            "优化器状态的大小与 batch 无关"
        ));
    }
    if shrinks_pass && cause == Some(Cause::HostOffload) && incident.has(Clue::InOffloadOptimizer) {
        return Some(tr!(
            "the offloaded state is the same size whatever the batch",
            "卸载的状态大小与 batch 无关"
        ));
    }
    match fix {
        GradientCheckpointing if cause == Some(Cause::Logits) => Some(tr!(
            "the logits are not among what it recomputes",
            "它重算的是激活值，不包括 logits"
        )),
        GradientCheckpointing | LighterOptimizer | TrainFewerParams
            if incident.is_training() == Some(false) || incident.is_serving() =>
        {
            Some(tr!("nothing is being trained", "当前没有在训练"))
        }
        ReduceBatch if incident.is(Kind::ContextTooLong) => {
            Some(tr!("it is a single request that does not fit", "放不下的是单个请求"))
        }
        AdjustReservation if incident.is_serving() && incident.phase == Some(Phase::Load) => {
            Some(tr!(
                "the weights are loaded before any share is taken",
                "权重在按比例预留显存之前就要加载"
            ))
        }
        AdjustReservation
            if cause == Some(Cause::KvCache)
                && incident.settings.number(Key::Fraction) >= Some(0.95) =>
        {
            Some(tr!(
                "the engine already has nearly the whole device",
                "引擎已经占用了几乎全部显存"
            ))
        }
        AdjustReservation
            if cause == Some(Cause::KvCache)
                && (!incident.is_serving() || incident.framework == Framework::LlamaCpp) =>
        {
            Some(tr!("there is no reservation to adjust", "没有可调整的预留比例"))
        }
        _ => None,
    }
}

/// The fix is of the right kind, and the arithmetic says that it is not enough.
fn too_little(fix: Fix, incident: &Incident, ranking: &Ranking) -> Option<Text> {
    let is_about_weights = ranking.first() == Some(Cause::Weights);
    let free_share = incident.share_of_capacity(incident.bytes(Field::Free));
    match fix {
        SmallerDtype if is_about_weights && incident.overflows_at(2.0) => {
            Some(tr!("the weights do not fit in 16 bits either", "即使用 16 位，权重也放不下"))
        }
        Quantize if is_about_weights && incident.settings.is_four_bit() => {
            Some(tr!("the weights are already in 4 bits", "权重已经是 4 位"))
        }
        Quantize if is_about_weights && incident.overflows_at(0.5) => {
            Some(tr!("the weights do not fit in 4 bits either", "即使量化到 4 位，权重也放不下"))
        }
        LighterOptimizer if incident.gradients_overflow() => {
            Some(tr!("the weights and their gradients alone do not fit", "光是权重和梯度就放不下"))
        }
        AdjustReservation if incident.is(Kind::StartupShare) && free_share < Some(0.15) => Some(
            tr!("too little of the device is free for an engine", "空闲显存太少，不足以运行引擎"),
        ),
        MoreMemory if incident.requested() > Some(4096 * GIB) => {
            Some(tr!("no machine has that much", "没有机器有这么多内存"))
        }
        _ => None,
    }
}
