//! One file for each fix, the advice and the plan that pick among them, and the one place that spells a change.

mod advice;
mod moves;
mod objections;
mod plan;
mod remedy;
mod spell;

pub(crate) use advice::{Advice, advise};
pub(crate) use plan::{Outlook, Plan};
pub(crate) use remedy::Step;
pub(crate) use spell::{Spelled, example, quote};

use crate::vocab::{Fix, registry};
use remedy::Remedy;

/// What every fix's file needs.
mod prelude {
    pub(super) use super::objections::{
        has_more, in_use, not_training, off_device, outside_the_pass, passed_as_it_is, used_up,
    };
    pub(super) use super::remedy::{Page, Remedy, Step, first_possible};
    pub(super) use crate::causes::{self, Ranked, Ranking};
    pub(super) use crate::facts::{Facts, Way};
    pub(super) use crate::memory::{Memory, guess};
    pub(super) use crate::tools::{Change, Change::*, Layer, To::*, Trait, any, off, on};
    pub(super) use crate::vocab::{
        Bytes, Cause, Clue, Confidence, Cost, DeviceKind, Direction, Fix, GIB, Key, Kind, Limit,
        Phase, Resource, Role, Text, page, share, tr,
    };
}

registry! {
    /// Those that will not help are listed in this order.
    FIXES, remedy(Fix) -> Remedy = REMEDY in
    ReduceBatch: reduce_batch,
    AllocatorConfig: allocator_config,
    RaiseShm: raise_shm,
    CpuOffload: cpu_offload,
    AdjustReservation: adjust_reservation,
    MixedPrecision: mixed_precision,
    GradientCheckpointing: gradient_checkpointing,
    ReduceInput: reduce_input,
    SmallerDtype: smaller_dtype,
    Quantize: quantize,
    EfficientAttention: efficient_attention,
    Chunk: chunk,
    NoGrad: no_grad,
    ReleaseReferences: release_references,
    OffloadPredictions: offload_predictions,
    FreeDevice: free_device,
    AssignDevices: assign_devices,
    ShardModel: shard_model,
    DisableOffload: disable_offload,
    LighterOptimizer: lighter_optimizer,
    TrainFewerParams: train_fewer_params,
    SmallerModel: smaller_model,
    LowMemoryLoad: low_memory_load,
    CheckConfig: check_config,
    CheckShape: check_shape,
    ReduceContext: reduce_context,
    ReduceWorkspace: reduce_workspace,
    MoreMemory: more_memory,
    FewerWorkers: fewer_workers,
    StreamData: stream_data,
    RaisePagefile: raise_pagefile,
    SmallerTiles: smaller_tiles,
    FixEnvironment: fix_environment,
}
