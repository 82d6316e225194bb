//! Decides which of a job's logs are kept, when there are too many to keep them all.

use std::collections::HashSet;

use crate::facts::Recalled;
use crate::parse::{Config, Detected, Reading};
use crate::read::Doc;
use crate::vocab::{MIB, Status};

/// How much text is kept of logs that are only context, and of those that hold a failure.
const MAX_LEN: [usize; 2] = [MIB as usize, 3 * MIB as usize];

/// What a log costs beyond its text, and each of the probe's readings in it.
const OVERHEAD: usize = 8 * 1024;

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) doc: Doc,
    pub(super) detected: Detected,
    pub(super) recalled: Vec<Recalled>,
    pub(super) readings: Vec<Reading>,
    pub(super) config: Option<Config>,
    pub(super) as_text: Option<Doc>,
}

impl Entry {
    fn has_failed(&self) -> bool {
        !self.detected.failures.is_empty()
            || self.recalled.iter().any(|report| report.measured.is_some())
    }

    fn len(&self) -> usize {
        self.doc.text().len()
            + self.config.as_ref().map_or(0, |config| config.text.len())
            + OVERHEAD * (1 + self.readings.len())
    }
}

/// What a log adds to those before it, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Copy,
    NewManner,
    NewMessage,
    NewFatalMessage,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Shelf {
    entries: Vec<(Worth, Entry)>,
    seen: HashSet<(&'static str, Option<u64>)>,
    /// Of logs that are only context, and of those that hold a failure.
    len: [usize; 2],
    pub(super) left_out: [usize; 2],
}

/// Manners beyond this many are no longer told apart.
const MAX_SEEN: usize = 4096;

impl Shelf {
    /// Makes room by leaving out the latest log of least worth, which may be this one.
    pub(super) fn add(&mut self, entry: Entry) {
        let (worth, sort) = (self.worth(&entry), usize::from(entry.has_failed()));

        self.len[sort] += entry.len();
        self.entries.push((worth, entry));
        let alike =
            |(_, (_, entry)): &(usize, &(Worth, Entry))| usize::from(entry.has_failed()) == sort;
        while let Some((nth, (_, least))) =
            self.entries.iter().enumerate().rev().filter(alike).min_by_key(|(_, (worth, _))| *worth)
            && self.len[sort] - least.len() >= MAX_LEN[sort]
        {
            self.len[sort] -= self.entries.remove(nth).1.len();
            self.left_out[sort] += 1;
        }
    }

    fn worth(&mut self, entry: &Entry) -> Worth {
        let worths = entry.detected.failures.iter().map(|failure| {
            let template = failure.message.template;
            let is_new_message = self.seen.insert((template, None));
            let is_new_manner =
                self.seen.len() < MAX_SEEN && self.seen.insert((template, Some(failure.manner)));
            match (is_new_message, is_new_manner) {
                (true, _) if failure.status == Status::Fatal => Worth::NewFatalMessage,
                (true, _) => Worth::NewMessage,
                (_, true) => Worth::NewManner,
                _ => Worth::Copy,
            }
        });
        worths.max().unwrap_or(Worth::Copy)
    }

    pub(super) fn has_failure(&self) -> bool {
        self.len[1] > 0
    }

    pub(super) fn docs(&self) -> impl Iterator<Item = &Doc> {
        self.entries.iter().flat_map(|(_, entry)| entry.as_text.iter().chain([&entry.doc]))
    }

    /// In the order in which they were added.
    pub(super) fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.entries.into_iter().map(|(_, entry)| entry)
    }
}
