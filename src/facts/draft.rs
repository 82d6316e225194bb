//! Gathers what the logs say about one failure.

use std::collections::BTreeSet;

use super::merge::Group;
use super::{Clues, Facts, Failure, Job, Ledger, Source, series};
use crate::parse::{self, Field, Figures, Holder, Stack};
use crate::read::{Doc, Span};
use crate::tools::{Tool, Trait};
use crate::vocab::{
    Cite, Clue, DeviceKind, Framework, Kind, Measurements, Options, Phase, Resource, Status,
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
        let (holders, on_stack) = Default::default();
        Self { failure, figures, holders, clues, measured: None, on_stack, own, run, at }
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
        Self { failure, figures, holders, clues, on_stack: stack.tools(), ..bare }
    }

    pub(super) fn settle(mut self, sources: &[Source], supplied: &Options) -> Facts {
        let mut machine = sources[self.own].seen.machine.clone();
        sources.iter().for_each(|other| machine.fill_from(&other.seen.machine));
        let ledger = Ledger::new(&self, &machine);
        if self.failure.phase.is_none() && !self.failure.message.is_empty() {
            self.failure.phase = self.phase_by_signs(&ledger);
        }
        let job = Job::settle(&self, sources, machine.gpus.len(), supplied);
        self.failure.in_model_memory =
            self.failure.on_device() || job.has(Trait::RunsModels) && self.is_tensor_in_ram();
        let series = series::before(sources, self.own, self.run.start..self.at);
        let Self { failure, clues, measured, .. } = self;
        Facts { failure, job, machine, ledger, clues, series, measured }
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
        let was_cut_off = clues.has(Clue::LoadingWeights) && frames.is_empty()
            || clues.has(Clue::CodeOnlyLoads) && is_untraced && !ledger.request_is_large();
        if was_cut_off || clues.has(Clue::SaysLoading) && !clues.has(Clue::SaysLate) {
            return Some(Phase::Load);
        }
        clues.has_any(&[Clue::Evaluating, Clue::SaysInEval]).then_some(Phase::Eval)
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
        let went_on =
            || seen.steps.iter().any(|step| (doc.line_at(place).span.end..at).contains(&step.at));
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
