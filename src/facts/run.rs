//! One run of a job, in the terms in which runs are compared.

use std::collections::BTreeMap;

use super::{Facts, Job, Lever, Source};
use crate::parse::{self, Command};
use crate::tools::{Change, Layer, To};
use crate::vocab::{Key, Outcome, Phase, Status, Value, switch};

/// A run keeps this many of its options.
const MAX_OPTIONS: usize = 200;
/// Parts of the names of options that differ between runs, and change no memory.
const BOOKKEEPING: [&str; 6] = ["seed", "port", "_id", "local_rank", "node_rank", "lr"];

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) file: String,
    pub(crate) outcome: Outcome,
    /// By whyoom's key, or else by the option's own name.
    pub(crate) settings: BTreeMap<String, Value>,
    /// The settings that its command has as flags.
    pub(super) flags: Vec<String>,
    pub(crate) steps: u64,
    pub(crate) requested: Option<u64>,
    pub(super) phase: Option<Phase>,
    /// Its script or application, its model and its framework, where each is known.
    marks: [Option<String>; 3],
}

impl Run {
    /// `facts` is of its root failure, or of its end if it has none.
    pub(crate) fn new(file: String, source: &Source, facts: &Facts, has_failed: bool) -> Self {
        let Facts { failure, job, ledger, .. } = facts;
        let outcome = match has_failed {
            true if failure.status != Status::Recovered => Outcome::Oom,
            _ if source.has_passed() => Outcome::Passed,
            false if parse::other_error(&source.doc).is_some() => Outcome::Error,
            _ => Outcome::Unknown,
        };
        let application = job.owner.as_ref().filter(|(tool, _)| tool.layer == Layer::Application);
        let script = job.command.as_ref().and_then(Command::script).or(failure.script());
        let program = application.map(|(tool, _)| tool.name).or(script);
        let framework = job
            .tools
            .iter()
            .find(|tool| tool.reports == Some(failure.framework))
            .map(|tool| tool.name);
        let has_failed = outcome == Outcome::Oom;
        let settings = settings(job);
        let is_flag = |name: &&String| {
            let typed =
                Key::from_id(name).map_or(Some(name.as_str()), |key| job.settings.typed_name(key));
            typed.zip(job.command.as_ref()).is_some_and(|(typed, command)| {
                command.find(typed.trim_start_matches('-')).is_some()
            })
        };
        Self {
            file,
            outcome,
            flags: settings.keys().filter(is_flag).cloned().collect(),
            settings,
            steps: job.steps_done,
            requested: ledger.requested.filter(|_| has_failed),
            phase: failure.phase,
            marks: [program, job.settings.word(Key::Model), framework]
                .map(|mark| mark.map(str::to_owned)),
        }
    }

    pub(crate) fn number(&self, name: &str) -> Option<f64> {
        if let Value::Number(number) = *self.settings.get(name)? { Some(number) } else { None }
    }

    /// The first mark that both have decides, since one script may be run on several models.
    pub(super) fn is_of_the_job_of(&self, other: &Self) -> bool {
        let mut marks = self.marks.iter().zip(&other.marks);
        marks.find_map(|(own, other)| Some(own.as_ref()? == other.as_ref()?)).unwrap_or(true)
    }
}

fn settings(job: &Job) -> BTreeMap<String, Value> {
    let known =
        job.settings.iter().map(|(key, setting)| (key.id().to_owned(), setting.value.clone()));
    let is_known =
        |name: &str| job.settings.iter().any(|(_, setting)| bare(&setting.name) == bare(name));
    let catalogued = job.levers.iter().filter_map(|Lever { row, given, .. }| {
        let is_setting = matches!(row.change, Change::Set(_, To::Any));
        Some((row.name().filter(|_| !is_setting)?, given.as_ref()?.value.as_str()))
    });
    let mut others: BTreeMap<&str, (&str, &str)> = BTreeMap::new();
    for (name, value) in catalogued.chain(job.command.iter().flat_map(typed)) {
        if !is_known(name) && !BOOKKEEPING.iter().any(|part| name.ends_with(part)) {
            others.entry(bare(name)).or_insert((name.trim_start_matches('-'), value));
        }
    }
    let others = others.into_values().filter_map(|(name, text)| {
        let number = text.parse().ok().filter(|number: &f64| (0.0..1e15).contains(number));
        Some((name.to_owned(), number.map(Value::Number).or(switch(text).map(Value::Switch))?))
    });
    others.take(MAX_OPTIONS).chain(known).collect()
}

/// Without its dashes and its sections.
fn bare(name: &str) -> &str {
    name.trim_start_matches('-').rsplit('.').next().unwrap_or_default()
}

/// The options of a command, each with its value.
fn typed(command: &Command) -> impl Iterator<Item = (&str, &str)> {
    command.words.iter().enumerate().filter_map(|(nth, word)| {
        let next = command.words.get(nth + 1).map(|next| next.text.as_str());
        let value = next.filter(|next| !next.starts_with('-')).unwrap_or("true");
        word.text.split_once('=').or(word.text.starts_with("--").then_some((&word.text, value)))
    })
}
