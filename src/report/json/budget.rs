//! A budget, a plan, and the document of `whyoom fit`.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Fix, Picture, fix, masked, write};
use crate::facts::Job;
use crate::fixes::{self, Outlook};
use crate::memory;
use crate::report::{self, Style, sums, words};
use crate::vocab::{self, Lang, Text};

#[derive(Serialize)]
struct Estimate {
    schema: u32,
    version: &'static str,
    fits: Option<bool>,
    budget: Option<Budget>,
    plan: Option<Plan>,
    largest_batch: Option<u64>,
    /// Why it cannot tell.
    missing: Option<String>,
    notes: Vec<String>,
    /// Whether it fits, as a line of text.
    headline: String,
    /// What is missing, or else what room there is to grow.
    remark: Option<String>,
    picture: Option<Picture>,
}

/// Whole bytes, on one device.
#[derive(Serialize, JsonSchema)]
pub(super) struct Budget {
    /// The peak in tensors. The context and the allocator's slack come on top.
    needed: u64,
    /// The least and the most that it can be.
    interval: [u64; 2],
    capacity: u64,
    /// What the job can have of that.
    room: u64,
    /// What is held at the peak.
    parts: Parts<u64>,
    intervals: Parts<[u64; 2]>,
    /// What it rests on that the inputs do not show.
    assumed: Vec<String>,
    /// The batch and the length that it was worked out for.
    inputs: Vec<Input>,
}

#[derive(Serialize, JsonSchema)]
struct Input {
    /// As `--set` takes it.
    key: &'static str,
    value: u64,
}

/// Null for what such a job does not have, or what is not known of its model.
#[derive(Serialize, JsonSchema)]
struct Parts<T> {
    weights: Option<T>,
    gradients: Option<T>,
    optimizer: Option<T>,
    activations: Option<T>,
    logits: Option<T>,
    kv_cache: Option<T>,
    other: Option<T>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Plan {
    fixes: Vec<vocab::Fix>,
    /// All that the user types.
    code: Option<String>,
    /// The peak after it. If nothing fits, the least that can be reached.
    needed: u64,
    fits: bool,
    /// The job's whole command with all the changes made. Null if any of it would be masked.
    command: Option<String>,
    /// What each saves is after those before it.
    steps: Vec<Fix>,
    /// If it lowers the batch, the largest that fits.
    largest_batch: Option<u64>,
    /// If nothing fits, the smallest known card that would hold the job as it is.
    card: Option<String>,
    /// And how many such devices as it has would.
    devices: Option<u64>,
    /// Whether it fits and in how much, in words.
    verdict: String,
    /// `card` and `devices`, in words.
    outlook: Option<String>,
    /// The code, once for each place that it goes in.
    edits: Vec<Edit>,
}

#[derive(Serialize, JsonSchema)]
struct Edit {
    goes_in: Option<String>,
    code: String,
}

pub(in crate::report) fn render_estimate(estimate: &report::Estimate, style: &Style) -> String {
    let (lang, job) = (style.lang, estimate.job().map(|found| &found.facts.job));
    let say = |text: Text| text.get(lang).to_owned();
    let document = serde_json::json!(Estimate {
        schema: 1,
        version: env!("CARGO_PKG_VERSION"),
        fits: estimate.fits(),
        budget: estimate.budget().zip(job).map(|(budget, job)| Budget::of(budget, job, lang)),
        plan: estimate.plan().map(|plan| Plan::of(plan, lang)),
        largest_batch: estimate.largest_batch(),
        missing: estimate.missing.as_ref().map(|text| text.get(lang).to_owned()),
        notes: estimate.report.notes.iter().map(|note| note.get(lang).to_owned()).collect(),
        headline: say(estimate.headline()),
        remark: estimate.remark().map(say),
        picture: estimate.budget().map(|budget| Picture::of_budget(budget, lang)),
    });
    write(&masked(document, estimate.report.mask(style)), style)
}

impl Budget {
    pub(super) fn of(budget: &memory::Budget, job: &Job, lang: Lang) -> Self {
        let peak = budget.parts();
        let interval =
            |of: &dyn Fn(&memory::Parts) -> f64| budget.interval(of).map(|bytes| bytes as u64);
        Self {
            needed: budget.needed() as u64,
            interval: interval(&memory::Parts::total),
            capacity: budget.capacity as u64,
            room: budget.limit() as u64,
            parts: Parts::of(budget, |part| part(&peak) as u64),
            intervals: Parts::of(budget, |part| interval(&part)),
            assumed: sums::assumptions(budget).map(|text| text.get(lang).to_owned()).collect(),
            inputs: budget.inputs(job).map(|(key, value)| Input { key: key.id(), value }).collect(),
        }
    }
}

impl<T> Parts<T> {
    fn of(budget: &memory::Budget, figure: impl Fn(fn(&memory::Parts) -> f64) -> T) -> Self {
        let (trains, is_whole) = (budget.setup().training().is_some(), budget.is_whole());
        Self {
            weights: Some(figure(|parts| parts.weights)),
            gradients: trains.then(|| figure(|parts| parts.gradients)),
            optimizer: trains.then(|| figure(|parts| parts.optimizer)),
            activations: is_whole.then(|| figure(|parts| parts.activations)),
            logits: is_whole.then(|| figure(|parts| parts.logits)),
            kv_cache: (is_whole && !trains).then(|| figure(|parts| parts.kv_cache)),
            other: Some(figure(|parts| parts.other)),
        }
    }
}

impl Plan {
    pub(super) fn of(plan: &fixes::Plan, lang: Lang) -> Self {
        let say = |text: Text| text.get(lang).to_owned();
        let edit = |spelled: &fixes::Spelled| Edit {
            goes_in: words::goes_in(spelled).map(say),
            code: spelled.code.clone(),
        };
        let codes: Vec<&str> = plan.spelled.iter().map(|spelled| spelled.code.as_str()).collect();
        let (largest_batch, card, devices) = match plan.outlook {
            Outlook::Fits { largest_batch } => (largest_batch, None, None),
            Outlook::TooLarge { card, devices } => {
                (None, card.map(|card| card.to_string()), devices)
            }
        };
        Self {
            fixes: plan.steps.iter().map(|step| step.fix).collect(),
            code: (!codes.is_empty()).then(|| codes.join("\n")),
            needed: plan.needed as u64,
            fits: plan.fits(),
            command: plan
                .spelled
                .iter()
                .filter(|_| plan.fits())
                .find_map(|spelled| Some(spelled.command.as_ref()?.on_one_line())),
            steps: plan.steps.iter().map(|step| fix(step, lang)).collect(),
            largest_batch,
            card,
            devices,
            verdict: say(sums::verdict(plan)),
            outlook: sums::outlook(plan).map(say),
            edits: plan.spelled.iter().map(edit).collect(),
        }
    }
}
