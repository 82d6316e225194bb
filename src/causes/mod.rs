//! One file for each cause, and one ranker that decides between them. Knows no log and no tool.

mod arithmetic;
mod case;
mod prior;
mod rank;

pub(crate) use arithmetic::{by_parameter, sum};
pub(crate) use rank::{Ranked, Ranking, rank};

use crate::facts::Facts;
use crate::memory::Memory;
use crate::vocab::{Cause, Fix, Phrase, Text, registry, setters};
use case::Case;

/// What every cause's file needs.
mod prelude {
    pub(super) use super::case::{Case, Weight::*};
    pub(super) use super::{Page, Rule, arithmetic};
    pub(super) use crate::facts::{Facts, Probe, Progress};
    pub(super) use crate::memory::{FULL, Memory, Tensor, Usage};
    pub(super) use crate::tools::{Change, Trait, Words, any};
    pub(super) use crate::vocab::Fix::{self, *};
    pub(super) use crate::vocab::Source::*;
    pub(super) use crate::vocab::{
        Bytes, Cause, Clue, DeviceKind, GIB, Key, Kind, Limit, MIB, Phase, Resource, Role, Subject,
        Text, page, parameters_in_name, percent, share, tr,
    };
}

registry! {
    /// Between causes with equal points the earlier wins: it is the more particular.
    CAUSES, rule(Cause) -> Rule = RULE in
    Shm: shm,
    Pagefile: pagefile,
    KernelResources: kernel_resources,
    HostOffload: host_offload,
    EvalAccumulation: eval_accumulation,
    Retention: retention,
    Environment: environment,
    DeviceImbalance: device_imbalance,
    OtherProcess: other_process,
    InputSpike: input_spike,
    ConfigMismatch: config_mismatch,
    KvCache: kv_cache,
    OptimizerState: optimizer_state,
    Logits: logits,
    Attention: attention,
    HostWorkers: host_workers,
    Weights: weights,
    OversizedTensor: oversized_tensor,
    HostData: host_data,
    Preallocation: preallocation,
    Workspace: workspace,
    MemoryCap: memory_cap,
    Fragmentation: fragmentation,
    EvalGrad: eval_grad,
    Activations: activations,
    HostExhausted: host_exhausted,
}

/// All that is known about one cause.
pub(crate) struct Rule {
    pub(crate) page: Page,
    /// Supports or refutes it.
    signals: fn(&Facts, &Memory, &mut Case),
    /// The causes whose signs it brings about.
    explains: &'static [Cause],
    /// In the usual order.
    pub(crate) fixes: &'static [Fix],
    /// The fixes that an incident puts before the usual ones.
    pub(crate) first_fixes: fn(&Facts, &Memory) -> &'static [Fix],
    /// For a log that has already answered the page's check, or cannot.
    better_check: fn(&Facts, &Memory) -> Option<Text>,
}

pub(crate) struct Page {
    pub(crate) title: Phrase,
    pub(crate) about: Phrase,
    /// The one command or experiment that confirms it.
    pub(crate) check: Phrase,
}

impl Rule {
    const fn new(
        page: Page,
        signals: fn(&Facts, &Memory, &mut Case),
        fixes: &'static [Fix],
    ) -> Self {
        Self {
            page,
            signals,
            explains: &[],
            fixes,
            first_fixes: |_, _| &[],
            better_check: |_, _| None,
        }
    }

    setters! {
        explains: &'static [Cause],
        first_fixes: fn(&Facts, &Memory) -> &'static [Fix],
        better_check: fn(&Facts, &Memory) -> Option<Text>,
    }
}
