//! Turns failures into incidents, each with all that the logs say about it. Knows no fix.

mod budget;
mod gather;
mod growth;
mod ledger;
mod measured;
mod merge;
mod settings;
mod shapes;

use std::collections::BTreeSet;

pub(crate) use growth::Trend;
pub(crate) use ledger::Part;
pub(crate) use settings::Settings;
pub(crate) use shapes::Tensor;

use crate::parse::{Facts, Field, Figures, Frame, Holder, Library, Machine, Step};
use crate::read::Doc;
use crate::vocab::{
    Cite, Clue, DeviceKind, Framework, Key, Kind, Measurements, Options, Phase, Resource, Status,
};

/// The most incidents that one report holds.
pub(crate) const MAX_INCIDENTS: usize = 50;

/// A log and what it states.
pub(crate) struct Source {
    pub(crate) doc: Doc,
    pub(crate) facts: Facts,
}

impl Source {
    /// The command line of the run that holds `at`. Empty if none was echoed.
    fn command_before(&self, at: usize) -> &str {
        let launch = self.facts.launches.iter().rfind(|&&start| start <= at);
        launch.map_or("", |&start| self.doc.slice(self.doc.line_at(start).span.clone()))
    }
}

/// One failure, however often it was printed.
#[derive(Clone, Debug)]
pub(crate) struct Incident {
    pub(crate) status: Status,
    pub(crate) framework: Framework,
    pub(crate) resource: Resource,
    pub(crate) device: Option<DeviceKind>,
    /// What its messages say happened, the leading message's first.
    kinds: Vec<Kind>,
    pub(crate) figures: Figures,
    pub(crate) phase: Option<Phase>,
    /// `None` for a failure that was measured and never printed.
    pub(crate) cite: Option<Cite>,
    /// The lines of its messages.
    pub(crate) message: String,
    pub(crate) frames: Vec<Frame>,
    pub(crate) user_frame: Option<Frame>,
    pub(crate) occurrences: u64,
    pub(crate) ranks: BTreeSet<u32>,
    pub(crate) devices: BTreeSet<u64>,
    pub(crate) holders: Vec<Holder>,
    /// Outermost first.
    pub(crate) libraries: Vec<Library>,
    pub(crate) settings: Settings,
    clues: Vec<(Clue, Cite)>,
    pub(crate) machine: Machine,
    /// The last step that the job logged before it failed.
    pub(crate) progress: Option<(Step, Cite)>,
    pub(crate) trend: Option<Trend>,
    pub(crate) versions: Vec<(&'static str, String)>,
    pub(crate) measured: Option<Measurements>,
}

/// The incidents in the logs of one job, the root failure first, and how many more there were.
pub(crate) fn incidents(sources: &[Source], options: &Options) -> (Vec<Incident>, usize) {
    let groups = merge::groups(sources);
    let mut incidents: Vec<Incident> = groups
        .iter()
        .take(MAX_INCIDENTS)
        .map(|group| Incident::new(group, sources, options))
        .collect();
    if let Some(measurements) = &options.measurements {
        measured::apply(measurements, sources, options, &mut incidents);
    }
    (incidents, groups.len().saturating_sub(MAX_INCIDENTS))
}

impl Incident {
    pub(crate) fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub(crate) fn is_kill(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_kill())
    }

    pub(crate) fn clue(&self, clue: Clue) -> Option<&Cite> {
        self.clues.iter().find(|(found, _)| *found == clue).map(|(_, cite)| cite)
    }

    pub(crate) fn has(&self, clue: Clue) -> bool {
        self.clue(clue).is_some()
    }

    pub(crate) fn uses(&self, library: Library) -> bool {
        self.libraries.contains(&library)
    }

    pub(crate) fn bytes(&self, field: Field) -> Option<u64> {
        self.figures.bytes(field)
    }

    /// A figure that is not a size: tokens, requests, or the number of a device.
    pub(crate) fn count(&self, field: Field) -> Option<u64> {
        self.figures.bytes(field)
    }

    pub(crate) fn requested(&self) -> Option<u64> {
        self.bytes(Field::Requested)
    }

    pub(crate) fn on_device(&self) -> bool {
        self.resource == Resource::Device
    }

    pub(crate) fn on_host(&self) -> bool {
        self.resource == Resource::Host
    }

    pub(crate) fn in_phase(&self, phases: &[Phase]) -> bool {
        self.phase.is_some_and(|phase| phases.contains(&phase))
    }

    /// Whether the memory that ran out is the one in which a model computes, be that RAM.
    pub(crate) fn in_model_memory(&self) -> bool {
        use Framework::{Jax, LlamaCpp, OnnxRuntime, Paddle, PyTorch, TensorFlow};
        let computes =
            matches!(self.framework, PyTorch | Paddle | TensorFlow | Jax | OnnxRuntime | LlamaCpp);
        let is_tensor = !self.is_kill()
            && ![Kind::Pinned, Kind::Mapping, Kind::CommitLimit].iter().any(|&kind| self.is(kind));
        let is_placed =
            self.phase.is_some() || self.figures.operator.is_some() && !self.has(Clue::InDataSet);
        let is_elsewhere =
            self.in_phase(&[Phase::Data, Phase::Save]) || self.has(Clue::InOffloadOptimizer);
        self.on_device() || self.on_host() && computes && is_tensor && is_placed && !is_elsewhere
    }

    /// Whether the framework computes on whole tables and arrays, and so has no batch.
    pub(crate) fn works_on_arrays(&self) -> bool {
        matches!(self.framework, Framework::Rapids | Framework::Xgboost | Framework::Numba)
            || self.framework == Framework::Cupy && self.is_training() != Some(true)
    }

    /// Whether an inference engine owns the device, and sizes its own cache.
    pub(crate) fn is_serving(&self) -> bool {
        let has_engine =
            [Library::Vllm, Library::Sglang, Library::Tgi].iter().any(|&engine| self.uses(engine));
        matches!(self.framework, Framework::Vllm | Framework::Sglang | Framework::LlamaCpp)
            || has_engine && self.is_training() != Some(true)
    }

    /// Whether the weights themselves are split across devices.
    pub(crate) fn is_sharded(&self) -> bool {
        self.settings.is_on(Key::Sharded)
            || self.settings.count(Key::ZeroStage) == Some(3)
            || self.has(Clue::UnderSharding)
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.phase == Some(Phase::Load)
    }

    pub(crate) fn is_training(&self) -> Option<bool> {
        if self.in_phase(&[Phase::Backward, Phase::Optimizer]) {
            return Some(true);
        }
        let infers = matches!(
            self.framework,
            Framework::OnnxRuntime
                | Framework::TensorRt
                | Framework::CTranslate2
                | Framework::LlamaCpp
        ) || self.uses(Library::ComfyUi)
            || self.uses(Library::WebUi);
        if infers || self.in_phase(&[Phase::Eval, Phase::Generate]) {
            return Some(false);
        }
        let trains = self.has(Clue::UnderTraining)
            || self.uses(Library::Trainer)
            || self.settings.get(Key::Accumulation).is_some();
        let said = [
            (Clue::UnderInferenceScript, false),
            (Clue::SaysTraining, true),
            (Clue::SaysInference, false),
        ];
        trains
            .then_some(true)
            .or_else(|| said.iter().find(|(clue, _)| self.has(*clue)).map(|&(_, trains)| trains))
    }

    /// The setting that sizes the batch that failed.
    pub(crate) fn batch_key(&self) -> Key {
        let has_own = self.settings.get(Key::EvalBatch).is_some() || self.uses(Library::Trainer);
        let evaluates = self.phase == Some(Phase::Eval) || self.phase == Some(Phase::Generate);
        if evaluates && has_own { Key::EvalBatch } else { Key::Batch }
    }

    pub(crate) fn batch(&self) -> Option<u64> {
        self.settings.count(self.batch_key())
    }

    /// How many devices the job has, as far as anything shows.
    pub(crate) fn device_count(&self) -> u64 {
        let numbered = self
            .devices
            .last()
            .copied()
            .into_iter()
            .chain(self.ranks.last().map(|&rank| rank.into()));
        let counts =
            numbered
                .map(|highest| highest.saturating_add(1))
                .chain([self.machine.gpus.len() as u64]);
        self.settings
            .count(Key::Devices)
            .filter(|&count| count > 0)
            .unwrap_or_else(|| counts.max().unwrap_or(1).max(1))
    }

    /// The last step before the failure, if the job had run `steps` of the very work that failed.
    pub(crate) fn ran_for(&self, steps: u64) -> Option<&(Step, Cite)> {
        let left_training = self.in_phase(&[Phase::Eval, Phase::Generate, Phase::Save])
            && self.progress.as_ref().is_some_and(|(_, cite)| cite.quote.contains("loss"));
        let changed_work = left_training
            || self.in_phase(&[Phase::Eval, Phase::Save]) && self.has(Clue::UnderTraining);
        self.progress
            .as_ref()
            .filter(|(step, _)| self.steps_done() >= steps && !step.is_last && !changed_work)
    }

    /// Steps that the job is known to have finished. An epoch counts as many.
    pub(crate) fn steps_done(&self) -> u64 {
        self.progress.as_ref().map_or(0, |(step, _)| {
            if step.is_epoch {
                step.count.saturating_sub(1).saturating_mul(100)
            } else {
                step.count
            }
        })
    }
}
