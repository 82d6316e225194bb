//! How each kind of work usually runs out of a model's memory, before any evidence.

use super::case::{Case, Weight, Weight::*};
use crate::facts::Job;
use crate::tools::Trait;
use crate::vocab::Cause::{self, *};
use crate::vocab::{Phrase, Role, Source, Subject, tr};

struct Work {
    is: fn(&Job) -> bool,
    /// Ends the sentence "this is common in…".
    name: Phrase,
    causes: &'static [(Cause, Weight)],
}

/// The first that the job is.
const WORK: &[Work] = &[
    // It has no layers and no batch, only what it was handed.
    Work {
        is: |job| job.role == Role::Computes,
        name: Phrase::new("work on whole tables and arrays", "处理整张表或整个数组"),
        causes: &[(OversizedTensor, Fair), (Activations, Faint)],
    },
    // The user picks how many layers go on the device, and how long the context is.
    Work {
        is: |job| job.role == Role::Serves && job.has(Trait::PlacesLayers),
        name: Phrase::new("running a quantized file", "运行量化模型文件"),
        causes: &[(Weights, Fair), (KvCache, Faint), (Activations, Faint)],
    },
    // The engine bounds its own batch, so what is left to go wrong is what it starts with.
    Work {
        is: |job| job.role == Role::Serves,
        name: Phrase::new("serving", "部署推理服务"),
        causes: &[(Weights, Faint), (KvCache, Faint), (Activations, Faint)],
    },
    // Every layer's output is kept for the backward pass, but the model is large too.
    Work {
        is: |job| job.role == Role::Trains && job.subject.has_large_models(),
        name: Phrase::new("tuning a large model", "微调大模型"),
        causes: &[(Activations, Fair), (Weights, Faint), (OptimizerState, Faint)],
    },
    Work {
        is: |job| job.role == Role::Trains,
        name: Phrase::new("training", "训练"),
        causes: &[(Activations, Fair)],
    },
    // One layer's output is held at a time, which is little beside the weights.
    Work {
        is: |job| job.role == Role::Infers && job.subject == Subject::Language,
        name: Phrase::new("generating text", "生成文本"),
        causes: &[(Weights, Fair), (Activations, Faint)],
    },
    // The pixels and frames are the user's to choose, and the model takes most of a small card.
    Work {
        is: |job| job.subject == Subject::Diffusion,
        name: Phrase::new("generating images", "生成图像"),
        causes: &[(Activations, Fair), (Weights, Faint)],
    },
    // A recording is as long as it is, and is often taken whole.
    Work {
        is: |job| job.subject == Subject::Speech,
        name: Phrase::new("work on recordings", "处理音频"),
        causes: &[(Activations, Fair), (Weights, Faint)],
    },
    Work {
        is: |_| true,
        name: Phrase::new("running a model", "运行模型"),
        causes: &[(Activations, Fair)],
    },
];

pub(super) fn add(cause: Cause, case: &mut Case<'_>) {
    let facts = case.facts;
    let work = WORK.iter().find(|work| facts.failure.in_model_memory && (work.is)(&facts.job));
    let Some(Work { name, causes, .. }) = work else { return };
    if let Some(&(_, weight)) = causes.iter().find(|(common, _)| *common == cause) {
        case.support_at(Source::Prior, weight, []).because(tr!(
            "this is common in {name}",
            "这在{name}时很常见",
            name
        ));
    }
}
