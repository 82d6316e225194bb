//! Settles what the logs and measurements say about each failure, as plain data. Knows no fix.

mod choice;
mod draft;
mod failure;
mod job;
mod ledger;
mod lever;
mod measured;
mod merge;
mod probe;
mod purpose;
mod reach;
mod run;
mod runs;
mod series;
mod settings;
mod toolbox;
mod unused;

pub(crate) use failure::Failure;
pub(crate) use job::{Job, Progress};
pub(crate) use ledger::Ledger;
pub(crate) use lever::{Given, Lever, Way};
pub(crate) use probe::{Probe, Variable};
pub(crate) use run::Run;
pub(crate) use runs::{Findings, OtherRuns};
pub(crate) use series::Series;
pub(crate) use unused::drop_unused_configs;

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::parse::{self, Observations, Reading};
pub(crate) use crate::parse::{Command, Config, Frame, Holder, Machine, Section, Word, syntax_of};
use crate::read::Doc;
use crate::tools::{Change, Layer, Trait, any};
use crate::vocab::{
    Cite, Clue, DeviceKind, Fix, Framework, Kind, Measurements, Options, Resource, Role, Setting,
    Status, Subject,
};
use draft::Draft;

/// The most incidents that one report holds.
pub(crate) const MAX_INCIDENTS: usize = 50;

/// A log and what it states.
pub(crate) struct Source {
    pub(crate) doc: Doc,
    pub(crate) seen: Observations,
    pub(crate) recalled: Vec<Recalled>,
    pub(crate) readings: Vec<Reading>,
    pub(crate) config: Option<Arc<Config>>,
    /// A configuration as it is written, where `doc` has its data.
    pub(crate) as_text: Option<Doc>,
}

/// What an earlier report in a log says of one incident, and the log itself may not.
#[derive(Clone, Debug)]
pub(crate) struct Recalled {
    /// The numbers of the report's own lines.
    pub(crate) lines: RangeInclusive<u64>,
    pub(crate) was_recovered: bool,
    pub(crate) settings: Vec<Setting>,
    pub(crate) measured: Option<Measurements>,
}

/// All that is known of one incident.
#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub(crate) failure: Failure,
    pub(crate) job: Job,
    pub(crate) machine: Machine,
    pub(crate) ledger: Ledger,
    pub(crate) clues: Clues,
    /// The readings of memory that were logged before the failure.
    pub(crate) series: Vec<Series>,
    pub(crate) measured: Option<Measurements>,
    pub(crate) probe: Option<Probe>,
    pub(crate) runs: OtherRuns,
}

#[derive(Clone, Debug)]
pub(crate) struct Clues(Vec<(Clue, Cite)>);

/// The incidents in the logs of one job, the root failure first, and how many more there were.
pub(crate) fn gather(sources: &[Source], options: &Options) -> (Vec<Facts>, usize) {
    let groups = merge::groups(sources);
    let mut drafts =
        groups.iter().take(MAX_INCIDENTS).map(|group| Draft::new(group, sources)).collect();
    match &options.measurements {
        Some(measurements) if !sources.is_empty() => {
            measured::apply(measurements, sources, (0, sources[0].doc.text().len()), &mut drafts)
        }
        _ => measured::recall(sources, &mut drafts),
    }
    let settled = drafts.into_iter().map(|draft| draft.settle(sources, options));
    (settled.collect(), groups.len().saturating_sub(MAX_INCIDENTS))
}

/// What a log with no failure shows of its job by its end.
pub(crate) fn at_end(source: &Source, options: &Options) -> Facts {
    let sources = std::slice::from_ref(source);
    Draft::bare(sources, 0, source.doc.text().len()).settle(sources, options)
}

/// A job that has not run, on a device of this size. Its last source has its command.
pub(crate) fn ahead(sources: &[Source], options: &Options, capacity: u64) -> Facts {
    let on = |framework| {
        let mut draft =
            Draft::bare(sources, sources.len() - 1, sources[sources.len() - 1].doc.text().len());
        draft.failure = Failure {
            framework,
            resource: Resource::Device,
            device: Some(DeviceKind::Cuda),
            kinds: vec![Kind::Foreseen],
            ..draft.failure
        };
        draft.settle(sources, options)
    };
    let named = on(Framework::Unknown);
    let places_layers = named.job.has(Trait::PlacesLayers) || named.job.has(Trait::RunsApart);
    let mut facts = on(if places_layers { Framework::LlamaCpp } else { Framework::PyTorch });
    facts.ledger.capacity = Some(capacity);
    facts
}

impl Facts {
    /// Whether the request is many devices' worth and follows a collective that never finished.
    /// Ranks exchange sizes before tensors, so the size is then whatever the buffer held.
    pub(crate) fn size_is_from_timeout(&self) -> bool {
        const BEYOND_ANY_INPUT: f64 = 100.0;
        self.clues.has(Clue::CollectiveTimedOut)
            && self.ledger.share(self.ledger.requested) > Some(BEYOND_ANY_INPUT)
    }

    /// Whether the job takes several inputs at once, as its log shows or its kind of work implies.
    pub(crate) fn has_batch(&self) -> bool {
        let Self { job, ledger, clues, .. } = self;
        // A tool has an option for it only where it makes batches of its own.
        let has_option = job
            .lever(Change::For(Fix::ReduceBatch))
            .is_some_and(|lever| lever.given.is_some() || lever.tool.layer != Layer::Script);
        match job.role {
            _ if let Some(batch) = job.batch => batch > 1 || has_option,
            Role::Trains | Role::Serves => true,
            _ if has_option || matches!(ledger.shape[..], [(2..), _, _, ..]) => true,
            _ if clues.has_any(&[Clue::SaysOneInput, Clue::InTileable, Clue::SaysDecoding]) => {
                false
            }
            _ if clues.has(Clue::SaysLargeBatch) => true,
            _ if let Some(batch) = job.count(job.batch_key) => batch > 1,
            _ if job.lever(any(job.batch_key)).is_some_and(|lever| {
                lever.tool.role == Role::Infers && job.subject != Subject::Diffusion
            }) =>
            {
                true
            }
            // Only a job that goes through a data set has a bar of its own.
            Role::Infers if job.steps_done > 0 && job.subject != Subject::Diffusion => true,
            // An evaluation goes through a data set. Other inference is mostly of what one person gave it.
            Role::Infers => clues.has_any(&[
                Clue::SaysBatch,
                Clue::UnderTraining,
                Clue::NamesEvaluation,
                Clue::Evaluating,
                Clue::SaysInEval,
                Clue::SaysTrainingPassed,
            ]),
            Role::Computes | Role::Unknown => true,
        }
    }
}

impl Source {
    pub(crate) fn new(
        doc: Doc,
        mut seen: Observations,
        recalled: Vec<Recalled>,
        readings: Vec<Reading>,
    ) -> Self {
        // A report quotes a failure without what followed it.
        for report in recalled.iter().filter(|report| report.was_recovered) {
            let quoted = seen
                .failures
                .iter_mut()
                .filter(|failure| report.lines.contains(&doc.line_at(failure.span.start).number));
            quoted.for_each(|failure| failure.status = Status::Recovered);
        }
        let mut source = Self { doc, seen, recalled, readings, config: None, as_text: None };
        probe::mark_survived(&mut source);
        source
    }

    /// Whether its job did its work, and nothing ended it.
    fn has_passed(&self) -> bool {
        let has_failed =
            self.seen.failures.iter().any(|failure| failure.status != Status::Recovered);
        let has_other_error =
            self.seen.failures.is_empty() && parse::other_error(&self.doc).is_some();
        !has_failed && !has_other_error && parse::has_finished(&self.doc, &self.seen.steps)
    }

    /// Tells the places in a shell script that belong to the commands for other scripts than this.
    fn other_commands(&self, script: Option<&str>) -> impl Fn(usize) -> bool {
        let lines = |config: &Config| -> Vec<RangeInclusive<u64>> {
            let ends = config
                .others_than(script)
                .filter_map(|command| command.words.first().zip(command.words.last()));
            ends.map(|(first, last)| {
                config.line_at(first.span.start)..=config.line_at(last.span.end)
            })
            .collect()
        };
        let others = self.config.as_deref().map(lines).unwrap_or_default();
        move |at| others.iter().any(|lines| lines.contains(&self.doc.line_at(at).number))
    }

    /// The command line of the run that holds `at`. Empty if none was echoed.
    fn command_before(&self, at: usize) -> &str {
        let launch = self.seen.runs.launch_before(at);
        launch.map_or("", |start| self.doc.slice(self.doc.line_at(start).span.clone()))
    }
}

impl Clues {
    pub(crate) fn get(&self, clue: Clue) -> Option<&Cite> {
        self.0.iter().find(|(found, _)| *found == clue).map(|(_, cite)| cite)
    }

    pub(crate) fn has(&self, clue: Clue) -> bool {
        self.get(clue).is_some()
    }

    pub(crate) fn has_any(&self, clues: &[Clue]) -> bool {
        clues.iter().any(|&clue| self.has(clue))
    }
}
