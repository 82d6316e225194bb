//! One rule for each cause, which supports or refutes it, and one ranker that decides.

mod activations;
mod attention;
mod config_mismatch;
mod device_imbalance;
mod environment;
mod eval_accumulation;
mod eval_grad;
mod fragmentation;
mod host_data;
mod host_exhausted;
mod host_offload;
mod host_workers;
mod input_spike;
mod kernel_resources;
mod kv_cache;
mod logits;
mod memory_cap;
mod optimizer_state;
mod other_process;
mod oversized_tensor;
mod pagefile;
mod preallocation;
mod rank;
mod retention;
mod shm;
mod weights;
mod workspace;

pub(crate) use rank::{Ranked, Ranking, rank};

use crate::incident::{Incident, Tensor};
use crate::vocab::{Cause, Cite, Clue, Text};

/// What every rule's file needs.
mod prelude {
    pub(super) use super::{Case, Weight::*};
    pub(super) use crate::incident::Incident;
    pub(super) use crate::parse::Field;
    pub(super) use crate::vocab::tr;
    pub(super) use crate::vocab::{Bytes, GIB, MIB};
    pub(super) use crate::vocab::{Clue, Key, Kind};
    pub(super) use crate::vocab::{Framework, Phase};
}

type Rule = fn(&Incident, &mut Case<'_>);

/// Between causes with equally strong evidence, the earlier wins: it explains the later one's
/// signs.
const RULES: &[(Cause, Rule)] = &[
    (Cause::Shm, shm::check),
    (Cause::Pagefile, pagefile::check),
    (Cause::KernelResources, kernel_resources::check),
    (Cause::HostOffload, host_offload::check),
    (Cause::EvalAccumulation, eval_accumulation::check),
    (Cause::Retention, retention::check),
    (Cause::Environment, environment::check),
    (Cause::DeviceImbalance, device_imbalance::check),
    (Cause::OtherProcess, other_process::check),
    (Cause::InputSpike, input_spike::check),
    (Cause::ConfigMismatch, config_mismatch::check),
    (Cause::KvCache, kv_cache::check),
    (Cause::OptimizerState, optimizer_state::check),
    (Cause::Logits, logits::check),
    (Cause::Attention, attention::check),
    (Cause::HostWorkers, host_workers::check),
    (Cause::Weights, weights::check),
    (Cause::OversizedTensor, oversized_tensor::check),
    (Cause::HostData, host_data::check),
    (Cause::Preallocation, preallocation::check),
    (Cause::Workspace, workspace::check),
    (Cause::MemoryCap, memory_cap::check),
    (Cause::Fragmentation, fragmentation::check),
    (Cause::EvalGrad, eval_grad::check),
    (Cause::Activations, activations::check),
    (Cause::HostExhausted, host_exhausted::check),
];

/// How much a piece of evidence says, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// It fits the cause, and so would much else.
    Faint,
    /// Nothing is known, and this is the commonest cause.
    Fallback,
    /// The figures and frames are those of the commonest cause.
    Usual,
    /// It points to the cause, and often misleads.
    Hint,
    /// A frame or a size that belongs to the cause.
    Sign,
    /// It outranks the frames, which show only who asked last.
    Strong,
    /// The message names the cause.
    Decisive,
}

/// A statement, and the lines that show it.
#[derive(Clone, Debug)]
pub(crate) struct Reason {
    pub(crate) text: Text,
    pub(crate) cites: Vec<Cite>,
}

/// The evidence for and against one cause.
struct Case<'a> {
    incident: &'a Incident,
    support: Vec<(Weight, Reason)>,
    refutation: Option<Reason>,
}

impl Case<'_> {
    /// Support from the failure's own message.
    fn support(&mut self, weight: Weight, text: Text) {
        self.support_at(weight, &self.incident.cite, text);
    }

    fn support_at<'c>(
        &mut self,
        weight: Weight,
        cites: impl IntoIterator<Item = &'c Cite>,
        text: Text,
    ) {
        self.support.push((weight, Reason { text, cites: cites.into_iter().cloned().collect() }));
    }

    /// Support from a clue, if the incident has it.
    fn support_if(&mut self, clue: Clue, weight: Weight, text: Text) {
        if let Some(cite) = self.incident.clue(clue) {
            self.support_at(weight, [cite], text);
        }
    }

    /// Support from the size of the request, which is only a hint when other tensors have it too.
    fn support_if_sized(&mut self, tensors: &[Tensor], weight: Weight) {
        let shapes = self.incident.shapes();
        let Some(shape) = shapes.iter().find(|shape| tensors.contains(&shape.tensor)) else {
            return;
        };
        if shapes.iter().all(|shape| tensors.contains(&shape.tensor)) {
            return self.support_at(weight, &shape.cites, shape.text.clone());
        }
        let sum = &shape.text;
        let text = crate::vocab::tr!(
            "{sum}, though another tensor has that size too",
            "{sum}，但另有张量也是这个大小",
            sum
        );
        self.support_at(Weight::Faint, &shape.cites, text);
    }

    fn refute(&mut self, text: Text) {
        self.refutation
            .get_or_insert(Reason { text, cites: self.incident.cite.iter().cloned().collect() });
    }
}
