//! Turns failures into incidents, each with all that the logs say about it. Knows no fix.

mod budget;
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

use crate::clean::{Cite, Doc, Span};
use crate::ids::{DeviceKind, Framework, Phase, Resource, Status};
use crate::measurements::Measurements;
use crate::options::Options;
use crate::parse::{
    self, Clue, Facts, Field, Figures, Frame, Holder, Key, Kind, Library, Machine, Stack, Step,
};
use merge::Group;

/// The most incidents that one report holds.
pub(crate) const MAX_INCIDENTS: usize = 50;

/// How many lines before a failure a sign of what the job was doing still holds.
const RECENT_LINES: usize = 8;

/// A log and what it states.
pub(crate) struct Source {
    pub(crate) doc: Doc,
    pub(crate) facts: Facts,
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
    /// A kill of which nothing is known but what the run that was cut off at `at` shows.
    fn bare(sources: &[Source], own: usize, at: usize, options: &Options) -> Self {
        let Source { doc, facts } = &sources[own];
        let run = run_of(&sources[own], at);
        let before = run.start..at;
        let is_current = |&&(clue, place): &&(Clue, usize)| match clue {
            Clue::LoadingWeights
            | Clue::InTileable
            | Clue::ReadingData
            | Clue::StartingWorkers
            | Clue::Evaluating => {
                let went_on = facts
                    .steps
                    .iter()
                    .any(|step| (doc.line_at(place).span.end..at).contains(&step.at));
                before.contains(&place)
                    && doc.row(at) - doc.row(place) <= RECENT_LINES
                    && (matches!(clue, Clue::Evaluating | Clue::InTileable) || !went_on)
            }
            _ => true,
        };
        let mut machine = facts.machine.clone();
        sources.iter().for_each(|other| machine.fill_from(&other.facts.machine));
        Self {
            status: Status::Fatal,
            framework: Framework::Unknown,
            resource: Resource::Host,
            device: Some(DeviceKind::Cpu),
            kinds: vec![Kind::Kill],
            figures: Figures::default(),
            phase: None,
            cite: None,
            message: String::new(),
            frames: Vec::new(),
            user_frame: None,
            occurrences: 1,
            ranks: BTreeSet::new(),
            devices: BTreeSet::new(),
            holders: Vec::new(),
            libraries: facts.libraries.clone(),
            settings: Settings::resolve(sources, own, &run, at, &options.settings),
            clues: facts
                .clues
                .iter()
                .filter(is_current)
                .map(|&(clue, place)| (clue, doc.cite(place)))
                .collect(),
            machine,
            progress: facts
                .steps
                .iter()
                .rfind(|step| before.contains(&step.at))
                .map(|&step| (step, doc.cite(step.at))),
            trend: growth::trend(doc, &facts.series, &before)
                .or_else(|| growth::elsewhere(sources, own)),
            versions: parse::versions(doc),
            measured: None,
        }
    }

    fn new(group: &Group<'_>, sources: &[Source], options: &Options) -> Self {
        let (own, lead) = group.lead();
        let doc = &sources[own].doc;
        let (traced_in, traced) = group.best_traced();
        let stack = Stack::new(&traced.frames);
        let mut incident = Self {
            status: lead.status,
            framework: lead.framework,
            resource: lead.resource,
            device: lead.device.or_else(|| group.failures().find_map(|failure| failure.device)),
            kinds: [lead].into_iter().chain(group.failures()).map(|failure| failure.kind).collect(),
            figures: group.figures(),
            phase: lead
                .phase
                .or_else(|| group.failures().find_map(|failure| failure.phase))
                .or_else(|| stack.phase()),
            cite: Some(doc.cite(lead.span.start)),
            message: group.message(sources),
            frames: traced.frames.clone(),
            user_frame: stack.user_frame().cloned(),
            occurrences: group.occurrences(),
            ranks: group
                .members()
                .filter_map(|(nth, failure)| sources[nth].doc.line_at(failure.span.start).rank)
                .collect(),
            devices: group
                .failures()
                .filter_map(|failure| failure.figures.bytes(Field::Index))
                .collect(),
            holders: [lead]
                .into_iter()
                .chain(group.failures())
                .map(|failure| &failure.holders)
                .find(|holders| !holders.is_empty())
                .cloned()
                .unwrap_or_default(),
            ..Self::bare(
                sources,
                own,
                if lead.kind.is_kill() { group.first_in(own) } else { lead.span.start },
                options,
            )
        };
        incident.kinds.dedup();
        incident.phase = incident.phase.or_else(|| incident.phase_by_signs());
        incident.figures.operator = incident.figures.operator.take().or_else(|| stack.operator());
        incident.clues.extend(
            stack.clues().into_iter().map(|(clue, at)| (clue, sources[traced_in].doc.cite(at))),
        );
        incident.libraries.extend(stack.libraries());
        incident.libraries.sort_unstable();
        incident.libraries.dedup();
        incident
    }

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
        matches!(
            self.framework,
            Framework::Rapids | Framework::Cupy | Framework::Xgboost | Framework::Numba
        )
    }

    /// Whether an inference engine owns the device, and sizes its own cache.
    pub(crate) fn is_serving(&self) -> bool {
        let has_engine =
            [Library::Vllm, Library::Sglang, Library::Tgi].iter().any(|&engine| self.uses(engine));
        matches!(self.framework, Framework::Vllm | Framework::Sglang | Framework::LlamaCpp)
            || has_engine && self.is_training() != Some(true)
    }

    /// What the job was doing by its last lines or by the reporter, when no frame tells.
    fn phase_by_signs(&self) -> Option<Phase> {
        // A progress bar for the weights stays on the screen long after they are in.
        let was_cut_off = self.has(Clue::LoadingWeights) && self.frames.is_empty();
        if was_cut_off || self.has(Clue::SaysLoading) && !self.has(Clue::SaysLate) {
            return Some(Phase::Load);
        }
        (self.has(Clue::Evaluating) || self.has(Clue::SaysInEval)).then_some(Phase::Eval)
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

/// The part of a file of several appended runs that holds `at`.
fn run_of(Source { doc, facts }: &Source, at: usize) -> Span {
    // Commands with no work between them belong to one run.
    let worked = |span: Span| {
        facts.failures.iter().any(|failure| span.contains(&failure.span.start))
            || facts.steps.iter().any(|step| span.contains(&step.at))
    };
    let restarts =
        facts.launches.windows(2).filter(|pair| worked(pair[0]..pair[1])).map(|pair| pair[1]);
    let (earlier, later): (Vec<usize>, Vec<usize>) = restarts.partition(|&start| start <= at);
    earlier.last().copied().unwrap_or(0)..later.first().copied().unwrap_or(doc.text().len())
}
