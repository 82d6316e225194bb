//! Gathers what the logs say about one failure.

use std::collections::BTreeSet;

use super::merge::Group;
use super::probe::{self, Probe};
use super::{Clues, Facts, Failure, Job, Ledger, OtherRuns, Source, choice, series};
use crate::parse::{self, Field, Figures, Holder, Stack};
use crate::read::{Doc, Span};
use crate::tools::{self, Tool, Trait};
use crate::vocab::{
    Cite, Clue, DeviceKind, Framework, Key, Kind, Measurements, Moment, Options, Phase, Resource,
    Setting, Status, Value,
};

/// How many lines before a failure a sign of what the job was doing still holds.
const RECENT_LINES: usize = 8;

/// An incident that measurements may yet correct.
pub(super) struct Draft {
    pub(super) failure: Failure,
    pub(super) figures: Figures,
    pub(super) holders: Vec<Holder>,
    pub(super) clues: Clues,
    pub(super) measured: Option<Measurements>,
    pub(super) probe: Option<Probe>,
    pub(super) on_stack: Vec<&'static Tool>,
    /// Its log among the job's, the run there that it ends, and its place in that.
    pub(super) own: usize,
    pub(super) run: Span,
    pub(super) at: usize,
}

impl Draft {
    /// A kill of which nothing is known but what the run that was cut off at `at` shows.
    pub(super) fn bare(sources: &[Source], own: usize, at: usize) -> Self {
        let run = sources[own].seen.runs.around(at);
        let others = sources.iter().enumerate().filter(|&(nth, _)| nth != own);
        let elsewhere = others.flat_map(|(_, other)| clues_at(other, None));
        let clues = clues_at(&sources[own], Some(at)).chain(elsewhere);
        let failure = Failure {
            status: Status::Fatal,
            is_foreseen: false,
            framework: Framework::Unknown,
            resource: Resource::Host,
            device: Some(DeviceKind::Cpu),
            index: None,
            kinds: vec![Kind::Kill],
            phase: None,
            operator: None,
            in_model_memory: false,
            cite: None,
            message: String::new(),
            frames: Vec::new(),
            user_frame: None,
            occurrences: 1,
            ranks: BTreeSet::new(),
            devices: BTreeSet::new(),
        };
        let (clues, figures) = (Clues(clues.collect()), Figures::default());
        let (holders, measured, probe, on_stack) = Default::default();
        Self { failure, figures, holders, clues, measured, probe, on_stack, own, run, at }
    }

    pub(super) fn new(group: &Group<'_>, sources: &[Source]) -> Self {
        let ((own, lead), (traced_in, traced)) = (group.lead(), group.best_traced());
        let at = if lead.kind.is_kill() { group.first_in(own) } else { lead.span.start };
        let (bare, stack) = (Self::bare(sources, own, at), Stack::new(&traced.frames));
        let all = || [lead].into_iter().chain(group.failures());
        let (mut figures, cite) = (group.figures(), sources[own].doc.cite(lead.span.start));
        figures.operator = figures.operator.or_else(|| stack.operator());

        let mut clues = bare.clues;
        // A scheduler's file may have the figures, and the job's own what it was doing.
        let mut others: Vec<usize> =
            group.members().map(|(nth, _)| nth).filter(|&nth| nth != own).collect();
        others.dedup();
        clues.0.extend(
            others.into_iter().flat_map(|nth| clues_at(&sources[nth], Some(group.first_in(nth)))),
        );
        let in_frames = stack.clues().into_iter();
        clues.0.extend(in_frames.map(|(clue, at)| (clue, sources[traced_in].doc.cite(at))));
        // Ranks that print at once cut each other's tracebacks short, and the outer frames go first.
        let of_lead =
            Stack::new(&lead.frames).clues().into_iter().filter(|(clue, _)| clue.is_a_purpose());
        clues.0.extend(of_lead.map(|(clue, at)| (clue, sources[own].doc.cite(at))));
        clues.0.extend(parse::operator_clues(&figures).map(|clue| (clue, cite.clone())));

        let failure = Failure {
            status: lead.status,
            is_foreseen: false,
            framework: lead.framework,
            resource: lead.resource,
            device: all().find_map(|failure| failure.device),
            index: figures.bytes(Field::Index),
            kinds: all().map(|failure| failure.kind).collect(),
            phase: all().find_map(|failure| failure.phase).or_else(|| stack.phase()),
            operator: figures.operator.clone(),
            in_model_memory: false,
            cite: Some(cite),
            message: group.message(sources),
            frames: traced.frames.clone(),
            user_frame: stack.user_frame().cloned(),
            occurrences: group.occurrences(),
            ranks: group.failures().flat_map(|failure| &failure.ranks).copied().collect(),
            devices: all().filter_map(|failure| failure.figures.bytes(Field::Index)).collect(),
        };
        let holders = all().map(|failure| &failure.holders).find(|listed| !listed.is_empty());
        let holders = holders.cloned().unwrap_or_default();
        let mut draft = Self { failure, figures, holders, clues, on_stack: stack.tools(), ..bare };
        probe::attach(&mut draft, group, &sources[own]);
        draft
    }

    pub(super) fn settle(mut self, sources: &[Source], supplied: &Options) -> Facts {
        let mut machine = sources[self.own].seen.machine.clone();
        sources.iter().for_each(|other| machine.fill_from(&other.seen.machine));
        machine.ulimit =
            self.probe.as_ref().and_then(|probe| probe.ulimit.clone()).or(machine.ulimit);
        let ledger = Ledger::new(&self, &machine);
        if !self.failure.message.is_empty() {
            self.failure.phase = match self.failure.phase {
                None => self.phase_by_signs(&ledger),
                Some(Phase::Forward) if self.clues.has(Clue::NamesEvaluation) => Some(Phase::Eval),
                shown => shown,
            };
        }
        self.take_answers(sources, supplied);
        let job = Job::settle(&self, sources, machine.gpus.len(), supplied);
        self.failure.in_model_memory =
            self.failure.on_device() || job.has(Trait::RunsModels) && self.is_tensor_in_ram();
        let runs = OtherRuns {
            passed: choice::passed_batch(sources, &job, &self),
            ..OtherRuns::default()
        };
        let mut series = series::before(sources, self.own, self.run.start..self.at);
        let Self { failure, clues, measured, probe, .. } = self;
        series.extend(probe.as_ref().and_then(|probe| probe.series(failure.on_host())));
        Facts { failure, job, machine, ledger, clues, series, measured, probe, runs }
    }

    /// The settings of an earlier report that quotes the failure.
    pub(super) fn recalled<'a>(&self, sources: &'a [Source]) -> &'a [Setting] {
        let line = self.failure.cite.as_ref().map(|cite| cite.line);
        let mut reports = sources[self.own].recalled.iter();
        let quoting = reports.find(|report| line.is_none_or(|line| report.lines.contains(&line)));
        quoting.map_or(&[], |report| &report.settings)
    }

    /// Takes in the tool and the moment that the user gave, which the other settings depend on.
    fn take_answers(&mut self, sources: &[Source], supplied: &Options) {
        let given = self.recalled(sources).iter().chain(&supplied.settings);
        let word = |key| {
            let last = given.clone().rfind(|setting| setting.key == key)?;
            if let Value::Word(word) = &last.value { Some(word.as_str()) } else { None }
        };
        self.on_stack.extend(word(Key::Tool).and_then(tools::named));
        let (phase, clue) = match word(Key::Moment).and_then(Moment::from_id) {
            None => return,
            Some(Moment::Load) => (Some(Phase::Load), None),
            Some(Moment::Save) => (Some(Phase::Save), None),
            Some(Moment::Evaluation) => (Some(Phase::Eval), Some(Clue::SaysInEval)),
            Some(Moment::FirstStep) => (Some(Phase::Forward), None),
            Some(Moment::Later) => (None, Some(Clue::SaysLate)),
            Some(Moment::Rerun) => (None, Some(Clue::SaysOnRepeat)),
        };
        // The frames tell which part of a first step it was.
        if phase != Some(Phase::Forward)
            || !self.failure.in_phase(&[Phase::Loss, Phase::Backward, Phase::Optimizer])
        {
            self.failure.phase = phase.or(self.failure.phase);
        }
        self.clues.0.extend(clue.zip(self.failure.cite.clone()));
    }

    /// The job's logs, the failure's own first.
    pub(super) fn docs<'a>(
        &self,
        sources: &'a [Source],
    ) -> impl Iterator<Item = &'a Doc> + Clone + use<'a> {
        let (earlier, rest) = sources.split_at(self.own);
        rest.iter().chain(earlier).map(|source| &source.doc)
    }

    /// What the job was doing by its last lines or by the reporter, when no frame tells.
    fn phase_by_signs(&self, ledger: &Ledger) -> Option<Phase> {
        let (frames, clues) = (&self.failure.frames, &self.clues);
        // A progress bar for the weights stays on the screen long after they are in.
        let is_untraced = frames.iter().all(|frame| frame.path.is_empty());
        let is_unfinished = |bar: &Cite| bar.quote.contains("%|") && !bar.quote.contains("100%|");
        let was_cut_off = clues
            .get(Clue::LoadingWeights)
            .is_some_and(|bar| frames.is_empty() || is_unfinished(bar))
            || clues.has(Clue::CodeOnlyLoads) && is_untraced && !ledger.request_is_large();
        let is_said_to_load = clues.has(Clue::SaysLoading) && !clues.has(Clue::SaysLate);
        // A name is of the very frame, and so outranks the last lines and the reporter.
        let signs = [
            (
                clues.has_any(&[Clue::NamesSaving, Clue::InMerge])
                    && !clues.has(Clue::NamesLoading),
                Phase::Save,
            ),
            (clues.has(Clue::NamesLoading), Phase::Load),
            (clues.has(Clue::NamesEvaluation), Phase::Eval),
            (was_cut_off || is_said_to_load, Phase::Load),
            (clues.has(Clue::SaysSaving), Phase::Save),
            (clues.has(Clue::SaysInOptimizer), Phase::Optimizer),
            (clues.has_any(&[Clue::Evaluating, Clue::SaysInEval]), Phase::Eval),
        ];
        signs.into_iter().find_map(|(holds, phase)| holds.then_some(phase))
    }

    fn is_tensor_in_ram(&self) -> bool {
        let Self { failure, clues, .. } = self;
        let is_tensor = !failure.is_kill()
            && !failure.is_any(&[Kind::Pinned, Kind::Mapping, Kind::CommitLimit]);
        let is_placed =
            failure.phase.is_some() || failure.operator.is_some() && !clues.has(Clue::InDataSet);
        let is_elsewhere =
            failure.in_phase(&[Phase::Data, Phase::Save]) || clues.has(Clue::InOffloadOptimizer);
        failure.on_host() && is_tensor && is_placed && !is_elsewhere
    }
}

/// The clues that hold for a failure at `at`, or for one in another file.
fn clues_at(
    Source { doc, seen, .. }: &Source,
    at: Option<usize>,
) -> impl Iterator<Item = (Clue, Cite)> {
    let is_current = move |&&(clue, place): &&(Clue, usize)| {
        let Some(at) = at else { return !clue.is_passing() && seen.failures.is_empty() };
        let run = seen.runs.around(at);
        if !clue.is_passing() {
            return run.contains(&place) || !clue.is_of_one_run();
        }
        let since = doc.line_at(place).span.end..at;
        let went_on = || {
            let loaded = seen
                .clues
                .iter()
                .filter(|(later, _)| *later == Clue::Loaded && clue == Clue::LoadingWeights);
            let mut work = seen.steps.iter().map(|step| step.at).chain(loaded.map(|&(_, at)| at));
            work.any(|at| since.contains(&at))
        };
        (run.start..at).contains(&place)
            && doc.row(at) - doc.row(place) <= RECENT_LINES
            && (matches!(clue, Clue::Evaluating | Clue::InTileable) || !went_on())
    };
    let mut known = Vec::new();
    let firsts = seen.clues.iter().filter(is_current).filter(move |(clue, _)| {
        let is_new = !known.contains(clue);
        known.extend(is_new.then_some(*clue));
        is_new
    });
    firsts.map(|&(clue, place)| (clue, doc.cite(place)))
}
