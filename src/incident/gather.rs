//! Gathers what the logs say about one failure.

use std::collections::BTreeSet;

use super::merge::Group;
use super::{Incident, Settings, Source, growth};
use crate::parse::{self, Field, Figures, Library, Stack};
use crate::read::Span;
use crate::vocab::{Clue, DeviceKind, Framework, Kind, Options, Phase, Resource, Status};

/// How many lines before a failure a sign of what the job was doing still holds.
const RECENT_LINES: usize = 8;

impl Incident {
    /// A kill of which nothing is known but what the run that was cut off at `at` shows.
    pub(super) fn bare(sources: &[Source], own: usize, at: usize, options: &Options) -> Self {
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

    pub(super) fn new(group: &Group<'_>, sources: &[Source], options: &Options) -> Self {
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
        incident.settle_libraries(&stack);
        incident
    }

    /// Adds the stack's libraries to those that the log names, and drops those that did not run.
    fn settle_libraries(&mut self, stack: &Stack<'_>) {
        use Library::{Ollama, Sglang, Tgi, Trainer, Trl, Verl, Vllm};
        let on_stack = stack.libraries();
        let mut libraries: Vec<Library> = [&self.libraries[..], &on_stack].concat();
        // An engine that the user's own traceback never enters is a neighbour, unless a trainer runs it.
        let runs_engine = libraries.iter().any(|library| matches!(library, Verl | Trl));
        if self.framework == Framework::PyTorch {
            libraries.retain(|library| match library {
                Ollama => false,
                Sglang | Tgi | Vllm => {
                    on_stack.contains(library) || runs_engine || self.user_frame.is_none()
                }
                _ => true,
            });
        }
        if libraries.contains(&Trl) {
            libraries.push(Trainer);
        }
        // Scripts for JAX and for diffusers borrow the trainer's words, and have loops of their own.
        if (self.framework == Framework::Jax || libraries.contains(&Library::Diffusers))
            && !on_stack.contains(&Trainer)
        {
            libraries.retain(|&library| library != Trainer);
        }
        libraries.sort_unstable();
        libraries.dedup();
        self.libraries = libraries;
    }

    /// What the job was doing by its last lines or by the reporter, when no frame tells.
    fn phase_by_signs(&self) -> Option<Phase> {
        // A progress bar for the weights stays on the screen long after they are in.
        let is_untraced = self.frames.iter().all(|frame| frame.path.is_empty());
        let was_cut_off = self.has(Clue::LoadingWeights) && self.frames.is_empty()
            || self.has(Clue::CodeOnlyLoads) && is_untraced && !self.request_is_large();
        if was_cut_off || self.has(Clue::SaysLoading) && !self.has(Clue::SaysLate) {
            return Some(Phase::Load);
        }
        (self.has(Clue::Evaluating) || self.has(Clue::SaysInEval)).then_some(Phase::Eval)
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
