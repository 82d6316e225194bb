//! Takes the logs of one job through every stage, to a report.

mod ahead;
mod setting;
mod shelf;
mod sweep;

use std::sync::Arc;

use crate::causes;
use crate::facts::{self, Facts, MAX_INCIDENTS, Source};
use crate::fixes;
use crate::memory::{self, Memory};
use crate::parse::{self, Config, Detected, Names, OtherError, Unparsed};
use crate::questions;
use crate::read::{Log, clean};
use crate::report::{self, Incident, Private, Report};
use crate::vocab::{Cite, Key, Options, Text, tr};
use shelf::{Entry, Shelf};
pub use sweep::Sweep;

const MAX_NOTES: usize = 20;

/// The logs of one job, such as its standard output and error, or a file for each rank.
///
/// Memory stays bounded however many are added. The report says if some had to be left out.
#[derive(Clone, Debug, Default)]
pub struct Job {
    shelf: Shelf,
    files: Vec<String>,
    notes: Vec<Text>,
    has_text: bool,
    has_unreadable_input: bool,
    other_error: Option<(OtherError, Cite)>,
}

impl Job {
    /// A job with no logs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a log. Of failures in different logs, the one that was added first is the root.
    pub fn add(&mut self, mut log: Log) {
        let recalled = report::read_back(&mut log);
        let readings = parse::take_readings(&mut log);
        let mut doc = clean(&log);
        let mut detected = parse::detect(&doc);
        // A file that holds a failure is a log, whatever it is called.
        let is_context = detected.failures.is_empty() && recalled.is_empty();
        let name = log.name.as_deref().filter(|_| is_context);
        let config = name.and_then(|name| Config::read(name, log.verbatim.as_deref()));
        let config =
            config.and_then(|read| read.map_err(|why| log.notes.extend(unparsed(&why))).ok());
        self.has_text |= !doc.text().is_empty() || !recalled.is_empty() || log.is_incomplete;
        let as_text = config.as_ref().map(Config::statements).map(|statements| {
            detected = Detected::default();
            std::mem::replace(&mut doc, statements)
        });
        // An archive has a note of its own.
        if is_context && log.is_binary && !log.is_incomplete {
            log.notes.push(tr!(
                "this is binary data; whyoom reads an error only as text",
                "这是二进制数据；whyoom 只能读取文本形式的报错"
            ));
        }
        let name = log.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let notes = log.notes.iter().map(|note| tr!("{name}{note}", "{name}{note}", note));
        self.notes.extend(notes.take(MAX_NOTES.saturating_sub(self.notes.len())));
        self.files.extend(log.name);
        self.has_unreadable_input |= log.is_incomplete && detected.failures.is_empty();
        if detected.failures.is_empty() {
            self.other_error = self.other_error.take().or_else(|| parse::other_error(&doc));
        }
        self.shelf.add(Entry { doc, detected, recalled, readings, config, as_text });
    }

    /// The diagnosis of all that was added.
    pub fn diagnose(mut self, options: &Options) -> Report {
        let [context, failing] = self.shelf.left_out;
        let private = Private::of(self.shelf.docs());
        let is_worth_reading = self.shelf.has_failure() || options.measurements.is_some();
        let sources = if is_worth_reading { self.sources() } else { Vec::new() };
        let (found, more) = facts::gather(&sources, options);
        let found: Vec<Incident> = found.into_iter().map(diagnose).collect();

        let limits = [
            (more > 0).then(|| tr!("{more} incidents beyond the first {MAX_INCIDENTS} are left out", "前 {MAX_INCIDENTS} 个之后的 {more} 个错误未列出")),
            (failing > 0).then(|| tr!("{failing} more files hold failures and are left out; --each reports on every file", "另有 {failing} 个文件含有错误但未计入；--each 可逐个文件报告")),
            (context > 0 && !found.is_empty()).then(|| tr!("{context} more files were not searched for settings", "另有 {context} 个文件未用于查找配置")),
        ];
        self.notes.extend(limits.into_iter().flatten());
        self.notes.extend(found.first().and_then(unknown_model).map(|name| {
            tr!(
                "the size of {name} is not known; give it as in --set params=7b",
                "不知道 {name} 的规模；请用 --set params=7b 的形式给出"
            )
        }));
        let gauges = options.measurements.iter().flat_map(|measured| &measured.gauges);
        let gauges = gauges.filter(|gauge| gauge.peak > 0).cloned().collect();
        Report {
            gauges,
            was_watched: options.measurements.is_some(),
            ..self.into_report(found, private)
        }
    }

    /// Empties the shelf, and parses what it held.
    fn sources(&mut self) -> Vec<Source> {
        let names = names();
        let read = |Entry { doc, detected, recalled, readings, config, as_text }| {
            let seen = parse::parse(&doc, detected, &names);
            let config = config.map(Arc::new);
            Source { config, as_text, ..Source::new(doc, seen, recalled, readings) }
        };
        let mut sources: Vec<Source> =
            std::mem::take(&mut self.shelf).into_entries().map(read).collect();
        self.notes.extend(facts::drop_unused_configs(&mut sources).iter().take(MAX_NOTES).map(
            |name| {
                tr!(
                    "{name} was left out: the log names another file with the same options",
                    "未使用 {name}：日志指明的是另一个含有相同选项的文件"
                )
            },
        ));
        sources
    }

    fn into_report(self, incidents: Vec<Incident>, private: Private) -> Report {
        Report {
            private,
            incidents,
            gauges: Vec::new(),
            was_watched: false,
            files: self.files,
            notes: self.notes,
            input_was_empty: !self.has_text,
            has_unreadable_input: self.has_unreadable_input,
            other_error: self.other_error,
        }
    }
}

pub(crate) fn names() -> Names {
    Names {
        cards: memory::card_names(),
        tells_size: memory::tells_size,
        is_model: memory::is_listed,
        starts_model: memory::starts_a_name,
    }
}

fn diagnose(facts: Facts) -> Incident {
    let memory = Memory::of(&facts);
    let ranking = causes::rank(&facts, &memory);
    let advice = fixes::advise(&facts, &memory, &ranking);
    let questions = questions::ask(&facts, &memory, &ranking, &advice);
    Incident { facts, memory, ranking, advice, questions }
}

fn unparsed(why: &Unparsed) -> Option<Text> {
    match why {
        Unparsed::Line(line) => Some(tr!(
            "line {line} does not parse, so the file was read as text",
            "第 {line} 行无法解析，已按纯文本读取"
        )),
        Unparsed::TooLarge => Some(tr!(
            "too large for a configuration file, so it was read as text",
            "作为配置文件太大，已按纯文本读取"
        )),
        Unparsed::Records => None,
    }
}

/// A model that the caller named, to no effect.
fn unknown_model(Incident { facts, memory, .. }: &Incident) -> Option<&str> {
    let settings = &facts.job.settings;
    let is_supplied = settings.cite(Key::Model).is_none();
    settings.word(Key::Model).filter(|_| is_supplied && memory.floor.parameters.is_none())
}
