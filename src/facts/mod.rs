//! Settles what the logs and measurements say about each failure, as plain data. Knows no fix.

mod choice;
mod draft;
mod failure;
mod job;
mod ledger;
mod lever;
mod measured;
mod merge;
mod reach;
mod series;
mod settings;
mod toolbox;
mod unused;

pub(crate) use failure::Failure;
pub(crate) use job::{Job, Progress};
pub(crate) use ledger::Ledger;
pub(crate) use lever::{Lever, Way};
pub(crate) use series::Series;
pub(crate) use unused::drop_unused_configs;

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::parse::Observations;
pub(crate) use crate::parse::{Command, Config, Frame, Holder, Machine, Section, Word, syntax_of};
use crate::read::Doc;
use crate::tools::Trait;
use crate::vocab::{
    Cite, Clue, DeviceKind, Framework, Kind, Measurements, Options, Resource, Setting, Status,
};
use draft::Draft;

/// The most incidents that one report holds.
pub(crate) const MAX_INCIDENTS: usize = 50;

/// A log and what it states.
pub(crate) struct Source {
    pub(crate) doc: Doc,
    pub(crate) seen: Observations,
    pub(crate) recalled: Vec<Recalled>,
    pub(crate) config: Option<Arc<Config>>,
    /// A configuration as it is written, where `doc` has its data.
    pub(crate) as_text: Option<Doc>,
}

/// What an earlier report in a log says of one incident, and the log itself may not.
#[derive(Debug)]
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

impl Source {
    pub(crate) fn new(doc: Doc, mut seen: Observations, recalled: Vec<Recalled>) -> Self {
        // A report quotes a failure without what followed it.
        for report in recalled.iter().filter(|report| report.was_recovered) {
            let quoted = seen
                .failures
                .iter_mut()
                .filter(|failure| report.lines.contains(&doc.line_at(failure.span.start).number));
            quoted.for_each(|failure| failure.status = Status::Recovered);
        }
        Self { doc, seen, recalled, config: None, as_text: None }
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
