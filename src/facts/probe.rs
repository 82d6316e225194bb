//! What the probe read inside the failing process.

mod clues;
mod matching;
mod settings;
mod variables;

use std::cmp::Reverse;

pub(super) use matching::mark_survived;
pub(crate) use variables::Variable;

use super::draft::Draft;
use super::merge::Group;
use super::{Series, Source};
use crate::parse::{Field, Reading, Record, Step};
use crate::vocab::{Cite, Clue, Limit, MIB};

/// The readings that show a trend. In RAM the first few rise in any job.
const LEAST_STEPS: [usize; 2] = [4, 8];

#[derive(Clone, Debug)]
pub(crate) struct Probe {
    reading: Reading,
    pub(super) model: Option<Model>,
    /// Those that hold some of the memory that ran out, largest first.
    pub(crate) variables: Vec<Variable>,
    /// The bytes of that memory in all the tensors and arrays that were found.
    pub(crate) found: u64,
    /// What else was in use at the failure. A backward pass, for one, is freed as the error is raised.
    pub(crate) unfound: u64,
    requested: Option<u64>,
    /// The `ulimit` that left the least room.
    pub(crate) ulimit: Option<(Limit, u64, Cite)>,
    /// The count of optimizer steps, and the memory in use after them.
    pub(crate) steps: Option<(u64, Series)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Its configuration's type, or else its class, in lower case.
    pub(crate) kind: String,
    pub(crate) trainable: Option<u64>,
    /// The outputs of its widest linear layer.
    pub(crate) widest: Option<u64>,
    pub(crate) fuses_loss: bool,
}

/// Finds the failure's reading, and adds its figures and clues.
pub(super) fn attach(draft: &mut Draft, group: &Group<'_>, source: &Source) {
    let Some(reading) = matching::reading_of(group, draft.at, source) else { return };
    let is_meant = |record: &&Record| is_in_failing_memory(record, draft);
    let counters = reading.all("memory").find(is_meant);
    let mut variables: Vec<Variable> =
        reading.all("held").filter(is_meant).filter_map(Variable::of).collect();
    variables.sort_by_key(|variable| Reverse(variable.bytes));
    let allocated = draft.figures.bytes(Field::Allocated);
    let found = counters.and_then(|record| record.bytes("found")).or(allocated).unwrap_or(0);
    let unfound = match draft.failure.on_host() {
        true => counters.and_then(|record| freed_since(record, draft)),
        false => allocated.map(|bytes| bytes.saturating_sub(found)),
    };
    let probe = Probe {
        model: Model::of(reading),
        found,
        unfound: unfound.unwrap_or(0),
        requested: draft.figures.bytes(Field::Requested),
        ulimit: counters.and_then(ulimit),
        steps: reading.all("steps").find(is_meant).and_then(steps),
        variables,
        reading: reading.clone(),
    };
    counters.into_iter().for_each(|counters| take_figures(counters, draft));
    draft.clues.0.extend(probe.clues(draft.clues.has(Clue::UnderTraining)));
    draft.probe = Some(probe);
}

fn is_in_failing_memory(record: &Record, Draft { failure, .. }: &Draft) -> bool {
    let device = record.word("device").unwrap_or_default();
    let index = device.split_once(':').and_then(|(_, index)| index.parse().ok());
    match device {
        "cpu" => failure.on_host(),
        "meta" => false,
        _ => {
            failure.on_device()
                && index.zip(failure.index).is_none_or(|(own, its): (u64, _)| own == its)
        }
    }
}

/// The message's own figures are of the very moment, and stand.
fn take_figures(counters: &Record, Draft { figures, .. }: &mut Draft) {
    if figures.get(Field::Allocated).is_some() {
        return;
    }
    let fields = [
        (Field::Allocated, counters.bytes("allocated").or(counters.bytes("used"))),
        (Field::Reserved, counters.bytes("reserved")),
        (Field::Free, counters.bytes("free")),
        (Field::Total, counters.bytes("total")),
        (Field::Limit, counters.bytes("limit")),
    ];
    for (field, bytes) in fields {
        figures.derive(field, bytes.filter(|_| figures.get(field).is_none()));
    }
}

/// At the failure, the process was within its request of its limit.
fn freed_since(counters: &Record, Draft { figures, .. }: &Draft) -> Option<u64> {
    let room = counters.bytes("limit")?.checked_sub(counters.bytes("used")?)?;
    room.checked_sub(figures.bytes(Field::Requested)?)
}

fn trains_another(reading: &Reading) -> bool {
    reading.first("optimizer").is_some_and(|optimizer| optimizer.is("trains_another", "yes"))
}

fn ulimit(counters: &Record) -> Option<(Limit, u64, Cite)> {
    let kind = Limit::ALL.into_iter().find(|kind| counters.is("limit_kind", kind.id()))?;
    Some((kind, counters.bytes("limit")?, counters.cite.clone()))
}

fn steps(record: &Record) -> Option<(u64, Series)> {
    let readings: Vec<f64> =
        record.counts("mib")?.into_iter().map(|mib| mib as f64 * MIB as f64).collect();
    let ends = [*readings.first()?, *readings.last()?].map(|bytes| (bytes, record.cite.clone()));
    let series = Series { readings, ends, has_unit: true, by_step: true, is_own: true };
    Some((record.count("count")?, series))
}

impl Probe {
    /// As they were written.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        self.reading.records().iter().map(|record| record.cite.quote.as_str())
    }

    /// The steps' readings, if there are enough to show a trend.
    pub(super) fn series(&self, on_host: bool) -> Option<Series> {
        let (_, series) = self.steps.as_ref()?;
        (series.readings.len() >= LEAST_STEPS[usize::from(on_host)]).then(|| series.clone())
    }

    pub(super) fn last_step(&self, at: usize) -> Option<(Step, Cite)> {
        let (count, Series { ends: [(_, cite), _], .. }) = self.steps.as_ref()?;
        Some((Step { at, count: *count, is_epoch: false, is_last: false }, cite.clone()))
    }
}

impl Model {
    fn of(reading: &Reading) -> Option<Self> {
        let model = reading.first("model")?;
        let configured = reading.first("config").and_then(|config| config.word("model_type"));
        Some(Self {
            kind: configured.or(model.word("type"))?.to_ascii_lowercase(),
            trainable: model.count("trainable"),
            widest: model.count("widest"),
            fuses_loss: reading.first("trainer").is_some_and(|own| own.is("fused_loss", "yes")),
        })
    }
}
