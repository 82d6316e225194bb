//! Takes the logs of one job through every stage, to a report.

use crate::causes;
use crate::facts::{self, Facts, MAX_INCIDENTS, Source};
use crate::fixes;
use crate::memory::{self, Memory};
use crate::parse::{self, Detected, Names, OtherError};
use crate::read::{Doc, Log, clean};
use crate::report::{Incident, Report};
use crate::vocab::{Cite, Key, MIB, Options, Text, tr};

/// How much text is kept of logs that hold a failure, and of those that are only context.
const MAX_FAILING: usize = 3 * MIB as usize;
const MAX_CONTEXT: usize = MIB as usize;

/// What a log costs beyond its text.
const OVERHEAD: usize = 8 * 1024;

const MAX_NOTES: usize = 20;

/// The logs of one job, such as its standard output and error, or a file for each rank.
///
/// Memory stays bounded however many are added. The report says if some had to be left out.
#[derive(Debug, Default)]
pub struct Job {
    logs: Vec<(Doc, Detected)>,
    files: Vec<String>,
    notes: Vec<Text>,
    has_text: bool,
    has_unreadable_input: bool,
    other_error: Option<(OtherError, Cite)>,
    failing_len: usize,
    context_len: usize,
    failing_left_out: usize,
    context_left_out: usize,
}

impl Job {
    /// A job with no logs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a log. Of failures in different logs, the one that was added first is the root.
    pub fn add(&mut self, log: Log) {
        let doc = clean(&log);
        let detected = parse::detect(&doc);
        let name = log.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let notes = log.notes.iter().map(|note| tr!("{name}{note}", "{name}{note}", note));
        self.notes.extend(notes.take(MAX_NOTES.saturating_sub(self.notes.len())));
        self.files.extend(log.name);
        self.has_unreadable_input |= log.is_unreadable;
        self.has_text |= !doc.text().is_empty();

        let (len, max_len, left_out) = if detected.failures.is_empty() {
            self.other_error = self.other_error.take().or_else(|| parse::other_error(&doc));
            (&mut self.context_len, MAX_CONTEXT, &mut self.context_left_out)
        } else {
            (&mut self.failing_len, MAX_FAILING, &mut self.failing_left_out)
        };
        if *len < max_len {
            *len += doc.text().len() + OVERHEAD;
            self.logs.push((doc, detected));
        } else {
            *left_out += 1;
        }
    }

    /// The diagnosis of all that was added.
    pub fn diagnose(mut self, options: &Options) -> Report {
        if self.failing_len == 0 && options.measurements.is_none() {
            self.logs.clear();
        }
        let names = Names { cards: memory::card_names(), tells_size: memory::tells_size };
        let read = |(doc, detected)| Source { seen: parse::parse(&doc, detected, &names), doc };
        let sources: Vec<Source> = self.logs.into_iter().map(read).collect();
        let (found, more) = facts::gather(&sources, options);
        let found: Vec<Incident> = found.into_iter().map(diagnose).collect();
        let (failing, context) = (self.failing_left_out, self.context_left_out);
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
        Report {
            incidents: found,
            files: self.files,
            notes: self.notes,
            input_was_empty: !self.has_text,
            has_unreadable_input: self.has_unreadable_input,
            other_error: self.other_error,
        }
    }
}

fn diagnose(facts: Facts) -> Incident {
    let memory = Memory::of(&facts);
    let ranking = causes::rank(&facts, &memory);
    Incident { advice: fixes::advise(&facts, &memory, &ranking), facts, memory, ranking }
}

/// A model that the caller named, to no effect.
fn unknown_model(Incident { facts, memory, .. }: &Incident) -> Option<&str> {
    let settings = &facts.job.settings;
    let is_supplied = settings.cite(Key::Model).is_none();
    settings.word(Key::Model).filter(|_| is_supplied && memory.budget.parameters.is_none())
}
