//! The fixes for each cause, in the order in which to try them.

use crate::explain::cause_page;
use crate::incident::Incident;
use crate::parse::{Field, Library};
use crate::vocab::Fix::{self, *};
use crate::vocab::{Cause, Clue, DeviceKind, Framework, Key, Kind, Phase};

/// The fixes that this incident moves to the front, then the rest of the cause's usual ones.
pub(super) fn plan(cause: Cause, incident: &Incident) -> Vec<Fix> {
    let mut plan = first_for(cause, incident).to_vec();
    let usual = cause_page(cause).fixes.iter().filter(|fix| !plan.contains(fix));
    plan.extend(usual.copied().collect::<Vec<Fix>>());
    if incident.has(Clue::SaysOneInput)
        && incident.batch().is_none()
        && incident.is_training() != Some(true)
    {
        plan.retain(|&fix| fix != ReduceBatch);
    }
    plan
}

fn first_for(cause: Cause, incident: &Incident) -> &'static [Fix] {
    let has_several = incident.device_count() > 1;
    let is_llama_cpp = incident.framework == Framework::LlamaCpp;
    match cause {
        Cause::Activations => activations(incident),
        Cause::Weights => weights(incident),
        Cause::Attention if incident.framework == Framework::OnnxRuntime => {
            &[ReduceBatch, ReduceInput]
        }
        Cause::Attention if incident.share_of_capacity(incident.requested()) > Some(4.0) => {
            &[ReduceInput, EfficientAttention]
        }
        Cause::Attention if incident.is_training() != Some(true) && incident.batch().is_none() => {
            &[EfficientAttention, ReduceInput, Chunk]
        }
        Cause::OptimizerState if incident.has(Clue::InForeach) => &[LighterOptimizer],
        Cause::OptimizerState if has_several => &[ShardModel, CpuOffload, LighterOptimizer],
        Cause::OptimizerState if incident.gradients_overflow() => {
            &[TrainFewerParams, Quantize, CpuOffload]
        }
        Cause::OversizedTensor if incident.has(Clue::LossBroadcasts) => &[CheckShape],
        Cause::OversizedTensor if incident.is(Kind::InputCopy) => {
            &[StreamData, SmallerDtype, Chunk]
        }
        Cause::OversizedTensor
            if incident.has(Clue::InAllPairs) || incident.has(Clue::InDensify) =>
        {
            &[Chunk, CheckShape]
        }
        Cause::OversizedTensor
            if incident.has(Clue::InDataSet) || incident.has(Clue::SaysLargeDataSet) =>
        {
            &[Chunk, StreamData, CheckShape]
        }
        Cause::OversizedTensor if incident.works_on_arrays() => &[Chunk],
        Cause::KvCache if incident.is(Kind::KvPoolFull) => {
            &[ReduceBatch, AdjustReservation, ReduceContext]
        }
        Cause::KvCache if is_llama_cpp => &[ReduceContext, Quantize, CpuOffload],
        Cause::KvCache if !incident.is_serving() => &[ReduceInput, ReduceBatch, Quantize],
        Cause::KvCache
            if incident.settings.number(Key::Fraction).is_some_and(|share| share < 0.8) =>
        {
            &[AdjustReservation]
        }
        Cause::OtherProcess if incident.is(Kind::StartupShare) => &[FreeDevice, AdjustReservation],
        Cause::OtherProcess if incident.has(Clue::InCheckpointRead) => &[FreeDevice, AssignDevices],
        Cause::Preallocation if incident.is_serving() && !incident.is(Kind::StartupShare) => {
            &[AdjustReservation, ReduceBatch]
        }
        Cause::Workspace if is_llama_cpp => &[CpuOffload, ReduceBatch, ReduceContext],
        Cause::Workspace if incident.is_serving() => &[ReduceWorkspace, AdjustReservation],
        Cause::Workspace if incident.is(Kind::Library) => {
            &[ReduceBatch, FreeDevice, ReduceWorkspace]
        }
        Cause::MemoryCap if incident.on_device() => &[AdjustReservation],
        Cause::HostWorkers if incident.is_loading() => &[LowMemoryLoad, MoreMemory],
        Cause::HostOffload if incident.is(Kind::OffloadSpace) => &[DisableOffload],
        Cause::HostExhausted if incident.is(Kind::Pinned) => &[DisableOffload],
        Cause::Environment if incident.is(Kind::Pinned) => &[DisableOffload],
        Cause::Environment if incident.is(Kind::BufferLimit) => &[FixEnvironment, Chunk],
        _ => &[],
    }
}

fn activations(incident: &Incident) -> &'static [Fix] {
    let is_text = incident.settings.get(Key::SeqLen).is_some()
        || incident.uses(Library::Transformers)
        || incident.uses(Library::Trainer);
    match incident.is_training() {
        _ if incident.framework == Framework::LlamaCpp => {
            &[ReduceBatch, EfficientAttention, ReduceContext, CpuOffload]
        }
        _ if incident.works_on_arrays() => &[Chunk, StreamData, SmallerDtype],
        _ if incident.is_serving() => &[ReduceBatch, AdjustReservation, ReduceContext],
        _ if incident.has(Clue::InTileable) && incident.batch() <= Some(1) => {
            &[Chunk, ReduceInput, SmallerDtype]
        }
        _ if incident.has(Clue::InTileable) || incident.has(Clue::InAllPairs) => {
            &[Chunk, ReduceInput]
        }
        _ if incident.device == Some(DeviceKind::Mps) && incident.bytes(Field::Limit).is_some() => {
            &[ReduceBatch, ReduceInput, AdjustReservation]
        }
        _ if incident.has(Clue::SaysLargeInput) && !incident.has(Clue::SaysLargeBatch) => {
            &[ReduceInput, ReduceBatch, Chunk]
        }
        Some(false) if incident.phase == Some(Phase::Eval) || incident.batch() > Some(1) => {
            &[ReduceBatch, ReduceInput, Chunk]
        }
        Some(false) => &[ReduceInput, ReduceBatch, Chunk],
        _ if incident.settings.element_size() == Some(4) => {
            &[ReduceBatch, MixedPrecision, GradientCheckpointing]
        }
        _ if is_text => &[ReduceBatch, GradientCheckpointing, ReduceInput],
        _ => &[],
    }
}

fn weights(incident: &Incident) -> &'static [Fix] {
    match incident.framework {
        Framework::LlamaCpp if incident.on_host() => &[SmallerModel, ReduceContext, MoreMemory],
        Framework::LlamaCpp => &[CpuOffload, Quantize, SmallerModel],
        Framework::CTranslate2 => &[Quantize, SmallerModel],
        _ if incident.uses(Library::Whisper) => &[SmallerModel],
        _ if incident.is_one_huge_matrix() => &[SmallerModel, ReduceInput],
        // Loading without a second copy is no help where the one copy is too large.
        _ if incident.on_host()
            && incident.settings.weight_size().is_none()
            && incident.overflows_at(4.0) =>
        {
            &[SmallerDtype, MoreMemory, LowMemoryLoad]
        }
        _ if incident.on_host() => &[LowMemoryLoad, MoreMemory, SmallerDtype],
        _ if incident.is_serving() && incident.device_count() == 1 => {
            &[Quantize, CpuOffload, ShardModel]
        }
        _ if incident.is_serving() => &[Quantize, ShardModel, CpuOffload],
        _ if incident.device_count() > 1 || incident.device == Some(DeviceKind::Tpu) => {
            &[ShardModel, Quantize, SmallerDtype]
        }
        _ if incident.has(Clue::UnderDiffusion) || incident.uses(Library::Diffusers) => {
            &[CpuOffload, SmallerDtype, Quantize]
        }
        _ => &[],
    }
}
