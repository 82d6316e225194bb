//! Reads a cleaned log: failures, tracebacks, settings and symptoms. Knows no cause.

mod code;
mod command;
mod config;
mod copies;
mod dialect;
mod dialects;
mod failure;
mod figures;
mod frame;
mod machine;
mod meaning;
mod mention;
mod other_error;
mod probe;
mod progress;
mod prose;
mod readings;
mod recovery;
mod runs;
mod settings;
mod signs;
mod stack;
mod standing;
mod template;
mod token;
mod traceback;
mod versions;

pub(crate) use command::{Command, Word};
pub(crate) use config::{Config, Section, Unparsed, syntax_of};
pub(crate) use dialect::Precision;
pub(crate) use dialects::DIALECTS;
pub(crate) use failure::{Failure, Holder};
pub(crate) use figures::{Field, Figures};
pub(crate) use frame::Frame;
pub(crate) use machine::Machine;
pub(crate) use meaning::of_script as script_meaning;
pub(crate) use other_error::{OtherError, other_error};
pub(crate) use probe::{Reading, Record, take_readings};
pub(crate) use progress::Step;
use readings::Series;
pub(crate) use recovery::has_finished;
pub(crate) use runs::Runs;
pub(crate) use settings::{Authority, Stated, Written, is_language_model};
pub(crate) use signs::shows;
pub(crate) use stack::{Stack, operator_clues};
pub(crate) use versions::{releases, stated_version, versions};

use crate::read::{Doc, Span, Triggers};
use crate::tools::{self, Tool};
use crate::vocab::Clue;

/// Everything that one log states. Positions are bytes of its [`Doc`].
#[derive(Debug)]
pub(crate) struct Observations {
    pub(crate) failures: Vec<Failure>,
    pub(crate) settings: Vec<Stated>,
    /// The options of any tool that it gives a value, whatever they mean.
    pub(crate) options: Vec<Written>,
    pub(crate) clues: Vec<(Clue, usize)>,
    /// Those that it names, whether or not they ran, and where.
    pub(crate) tools: Vec<(&'static Tool, usize)>,
    pub(crate) steps: Vec<Step>,
    pub(crate) series: Vec<Series>,
    pub(crate) machine: Machine,
    pub(crate) runs: Runs,
}

/// The hardware and models to look out for, which a later stage knows the sizes of.
pub(crate) struct Names {
    pub(crate) cards: Vec<&'static str>,
    /// Whether a model's name tells its size.
    pub(crate) tells_size: fn(&str) -> bool,
    /// Whether a name has a row, and whether a word may be the first of one that does.
    pub(crate) is_model: fn(&str) -> bool,
    pub(crate) starts_model: fn(&str) -> bool,
}

/// The failures in a log. Most logs have none, and need no further reading.
pub(crate) fn detect(doc: &Doc) -> Detected {
    let (failures, messages) = failure::find(doc);
    Detected { failures, messages }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Detected {
    pub(crate) failures: Vec<Failure>,
    /// The spans of every message, harmless ones too.
    messages: Vec<Span>,
}

pub(crate) fn parse(
    doc: &Doc,
    Detected { mut failures, messages }: Detected,
    names: &Names,
) -> Observations {
    let frames = frame::frames(doc);
    traceback::attach(doc, &frames, &mut failures);

    let advice = Spans::new(failure::boilerplate(doc));
    let errors = Spans::new(messages.into_iter().chain(advice.0.iter().cloned()));
    let printed =
        Spans::new(frames.iter().map(|frame| frame.span.clone()).chain(errors.0.iter().cloned()));
    let sentences = prose::sentences(doc, &printed);

    let mut clues = signs::find(doc, &advice);
    let spoken = prose::by_the_reporter(doc, &sentences, &printed, &clues);
    clues.extend(prose::clues(doc, &spoken));
    clues.extend(code::clues(doc, &printed));
    let spoken = Spans::new(spoken);
    let steps = progress::steps(doc, &printed, &spoken);
    let runs = Runs::find(doc, &steps, &failures);
    recovery::mark(doc, &steps, &runs, &advice, &mut failures);
    let (settings, options) = settings::find(doc, &advice, &sentences, &frames, names);
    Observations {
        failures,
        settings,
        options,
        clues,
        tools: signs::tools(doc, &spoken),
        series: readings::series(doc, &errors, &steps),
        steps,
        machine: machine::read(doc, &names.cards),
        runs,
    }
}

/// A size such as `16G`, or a bare count of `unit`.
pub(crate) fn size_in_words(text: &str, unit: u64) -> Option<u64> {
    let size = token::size(text)
        .map_or_else(|_| token::number(text).ok()?.1.times(unit), |(_, size)| size);
    size.map(|size| size.bytes).filter(|&bytes| bytes > 0)
}

/// The words by which the lines that are read here are found in a large input.
pub(crate) fn triggers(names: &Names) -> Triggers {
    let messages = DIALECTS.iter().flat_map(|dialect| dialect.messages);
    let failures = messages
        .filter(|message| message.status.is_some() && message.precision != Precision::Guess);
    let figures =
        DIALECTS.iter().flat_map(|dialect| dialect.context).map(|line| template::opening(line));
    let listed = [
        readings::TRIGGERS,
        &[probe::MARK],
        machine::TRIGGERS,
        recovery::FINISHED,
        progress::TRIGGERS,
        &names.cards,
    ]
    .concat();
    Triggers {
        failures: failures.map(|message| template::opening(message.template)).collect(),
        launches: tools::commands().chain(runs::TRIGGERS.iter().copied()).collect(),
        context: figures
            .chain(listed)
            .chain(settings::triggers())
            .chain(signs::triggers())
            .chain(versions::triggers())
            .collect(),
    }
}

/// Parts of a log, sorted and disjoint.
#[derive(Debug)]
struct Spans(Vec<Span>);

impl Spans {
    fn new(spans: impl IntoIterator<Item = Span>) -> Self {
        let mut spans: Vec<Span> = spans.into_iter().collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(spans)
    }

    fn contains(&self, at: usize) -> bool {
        self.0
            .get(self.0.partition_point(|span| span.end <= at))
            .is_some_and(|span| span.start <= at)
    }

    /// The parts of `span` that are not covered.
    fn gaps(&self, span: Span) -> Vec<Span> {
        let first = self.0.partition_point(|covered| covered.end <= span.start);
        let mut gaps = Vec::new();
        let mut from = span.start;
        for covered in self.0[first..].iter().take_while(|covered| covered.start < span.end) {
            gaps.push(from..covered.start);
            from = covered.end;
        }
        gaps.push(from..span.end);
        gaps.retain(|gap| gap.start < gap.end);
        gaps
    }
}
