//! Chooses among the statements of each setting.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::draft::Draft;
use super::settings::Setting;
use super::{Job, Source};
use crate::parse::{Authority, Stated};
use crate::read::Span;
use crate::tools::Tool;
use crate::vocab::{Key, Value};

/// How far a statement is trusted. A name for one device outranks a vaguer one from a better source.
type Trust = (bool, bool, Authority);

fn trust(stated: &Stated) -> Trust {
    (stated.authority > Authority::Spoken, stated.is_specific, stated.authority)
}

/// The most trusted statement of each setting. Among equals the failure's own run decides, and other
/// files only if they agree.
pub(super) fn choose(draft: &Draft, sources: &[Source], tools: &[&Tool]) -> BTreeMap<Key, Setting> {
    let mut elsewhere: BTreeMap<Key, (Trust, Option<Setting>)> = BTreeMap::new();
    let own = sources[draft.own].command_before(draft.at);
    // A log of work that another command started is another run's.
    let is_same_run = |other: &Source| {
        let theirs = other.seen.steps.last().map_or("", |step| other.command_before(step.at));
        own.is_empty() || theirs.is_empty() || own == theirs
    };
    for (_, other) in
        sources.iter().enumerate().filter(|&(nth, other)| nth != draft.own && is_same_run(other))
    {
        let end =
            other.seen.failures.first().map_or(other.doc.text().len(), |first| first.span.start);
        for (key, (trust, setting)) in
            in_run(other, &other.seen.runs.around(end), end, tools, draft)
        {
            let known = elsewhere.entry(key).or_insert_with(|| (trust, Some(setting.clone())));
            if trust > known.0 {
                *known = (trust, Some(setting));
            } else if trust == known.0 {
                known.1.take_if(|known| known.value != setting.value);
            }
        }
    }
    let mut chosen = in_run(&sources[draft.own], &draft.run, draft.at, tools, draft);
    for (key, (trust, setting)) in elsewhere {
        let is_better = |(own, _): &(Trust, Setting)| own.2 < Authority::Given && trust > *own;
        if let Some(setting) = setting.filter(|_| chosen.get(&key).is_none_or(is_better)) {
            chosen.insert(key, (trust, setting));
        }
    }
    chosen.into_iter().map(|(key, (_, setting))| (key, setting)).collect()
}

/// The largest batch below the job's own with which another log, of the same model and length, finished.
pub(super) fn passed_batch(sources: &[Source], job: &Job, draft: &Draft) -> BTreeMap<String, u64> {
    let (tools, own) = (&job.tools, &job.settings);
    let finished = sources.iter().filter(|other| {
        other.seen.failures.is_empty() && !other.seen.steps.is_empty() && other.has_passed()
    });
    let batch = |other: &Source| {
        let theirs = in_run(other, &other.doc.whole(), other.doc.text().len(), tools, draft);
        let value = |key| theirs.get(&key).map(|(_, setting)| &setting.value);
        let is_alike = own
            .iter()
            .filter(|(key, _)| [Key::Model, Key::SeqLen, Key::Resolution].contains(key))
            .all(|(key, setting)| value(key) == Some(&setting.value));
        if let &Value::Number(batch) = value(Key::Batch).filter(|_| is_alike)? {
            Some(batch as u64)
        } else {
            None
        }
    };
    let smaller = finished
        .filter_map(batch)
        .filter(|&batch| batch > 0 && Some(batch) < own.count(Key::Batch));
    smaller.max().map(|batch| (Key::Batch.id().to_owned(), batch)).into_iter().collect()
}

/// Among equals, the last statement before `at`, or else the first after it.
fn in_run(
    source: &Source,
    run: &Span,
    at: usize,
    tools: &[&Tool],
    draft: &Draft,
) -> BTreeMap<Key, (Trust, Setting)> {
    let is_anothers = source.other_commands(draft.failure.script());
    let mut by_key: BTreeMap<Key, Vec<&Stated>> = BTreeMap::new();
    statements(source, run, tools)
        .filter(|stated| !is_anothers(stated.at))
        .for_each(|stated| by_key.entry(stated.key).or_default().push(stated));
    let best = |rivals: Vec<&Stated>| {
        let standing =
            rivals.iter().filter(|stated| !rivals.iter().any(|other| overrules(other, stated)));
        let stated = standing.min_by_key(|stated| {
            (Reverse((trust(stated), stated.at <= at)), stated.at.abs_diff(at))
        })?;
        let alike = rivals.iter().filter(|other| other.value == stated.value);
        let typed = alike.max_by_key(|other| {
            (other.name.starts_with('-'), !other.name.is_empty(), trust(other))
        })?;
        let (value, name, cite) =
            (stated.value.clone(), typed.name.clone(), Some(source.doc.cite(stated.at)));
        Some((stated.key, (trust(stated), Setting { value, name, syntax: typed.syntax, cite })))
    };
    by_key.into_values().filter_map(best).collect()
}

fn statements<'a>(
    Source { doc, seen, recalled, .. }: &'a Source,
    run: &Span,
    tools: &[&Tool],
) -> impl Iterator<Item = &'a Stated> {
    let is_own = |stated: &&Stated| stated.only_for.is_some_and(|tool| tools.contains(&tool));
    let own: HashMap<usize, Key> =
        seen.settings.iter().filter(is_own).map(|own| (own.at, own.key)).collect();
    // What one of the job's tools means by a name outranks what others do.
    let holds = move |stated: &&Stated| {
        is_own(stated)
            || stated.only_for.is_none() && own.get(&stated.at).is_none_or(|&key| key == stated.key)
    };
    // A scheduler's directives and exported variables hold for every run after them.
    let is_inherited = |stated: &Stated| {
        let line =
            doc.slice(doc.line_at(stated.at).span.clone()).trim_start_matches(['$', '+', ' ']);
        stated.at < run.start && (line.starts_with("export ") || stated.key == Key::JobMemory)
    };
    // An earlier report lists its settings, which were settled with more of the log than it quotes.
    let is_quoted = |stated: &Stated| {
        recalled.iter().any(|report| report.lines.contains(&doc.line_at(stated.at).number))
    };
    seen.settings
        .iter()
        .filter(move |stated| {
            (run.contains(&stated.at) || is_inherited(stated)) && !is_quoted(stated)
        })
        .filter(holds)
}

fn overrules(other: &Stated, stated: &Stated) -> bool {
    match (&other.value, &stated.value) {
        // Several switches can share a key, as `load_in_4bit` and `load_in_8bit` do, and one is enough.
        (Value::Switch(true), Value::Switch(false)) => {
            !stated.name.is_empty()
                && other.name.trim_start_matches('-') != stated.name
                && other.authority >= stated.authority
        }
        // A typed batch that one device's does not divide is no global batch, so the other is unused.
        (Value::Number(typed), Value::Number(each)) => {
            stated.key == Key::Batch
                && stated.is_specific
                && !stated.name.starts_with('-')
                && !stated.name.is_empty()
                && other.name.starts_with("--")
                && !other.is_specific
                && typed % each != 0.0
        }
        _ => false,
    }
}
