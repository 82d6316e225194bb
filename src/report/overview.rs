//! A row for each of many jobs, and a count by cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::mask::Mask;
use super::{Report, Style, words};
use crate::causes;
use crate::vocab::{Bytes, Cause, Lang, Status, Text, tr};

/// Summarises many jobs' reports as they come, without keeping them.
#[derive(Debug)]
pub struct Overview {
    lang: Lang,
    mask: Mask,
    jobs: usize,
    failed: usize,
    causes: BTreeMap<Cause, usize>,
}

impl Overview {
    /// An overview of no jobs yet.
    pub fn new(style: &Style) -> Self {
        Self {
            lang: style.lang,
            mask: Mask::new(style.redact),
            jobs: 0,
            failed: 0,
            causes: BTreeMap::new(),
        }
    }

    /// Counts a job, and returns its row.
    pub fn add(&mut self, report: &Report) -> String {
        self.jobs += 1;
        self.failed += usize::from(report.ran_out_of_memory());
        let alone = |cell| [cell, Text::default(), Text::default(), Text::default()];
        let cells = match report.incidents.first() {
            Some(root) if root.status() != Status::Recovered => {
                let first = root.causes().next();
                first.iter().for_each(|&(cause, _)| *self.causes.entry(cause).or_insert(0) += 1);
                [
                    first.map_or(Text::plain("?"), |(cause, _)| cause_name(cause)),
                    first
                        .map(|(_, confidence)| words::confidence_name(confidence).into())
                        .unwrap_or_default(),
                    words::place(&root.facts.failure),
                    Text::plain(
                        root.requested().map(|bytes| Bytes(bytes).to_string()).unwrap_or_default(),
                    ),
                ]
            }
            Some(_) => alone(tr!("recovered", "已恢复")),
            None if report.has_unreadable_input => alone(tr!("unreadable", "无法读取")),
            None => alone(Text::plain("-")),
        };
        let pad = |(cell, width): (&Text, usize)| {
            let cell = cell.get(self.lang);
            format!("{cell}{} ", " ".repeat(width.saturating_sub(cell.width())))
        };
        let first_width =
            Cause::ALL.iter().map(|&cause| cause_name(cause).get(self.lang).width()).max();
        let columns: String =
            cells.iter().zip([first_width.unwrap_or(0) + 1, 9, 11, 11]).map(pad).collect();
        let name = report.files.first().map_or("-", String::as_str);
        self.mask.learn(name);
        format!("{columns}{}\n", self.mask.apply(name))
    }

    /// How many jobs failed, by first cause.
    pub fn totals(&self) -> String {
        let Self { jobs, failed, .. } = self;
        let mut text = format!(
            "\n{}\n",
            tr!(
                "{failed} of {jobs} ran out of memory",
                "{jobs} 个任务中有 {failed} 个内存或显存不足"
            )
            .get(self.lang)
        );
        let mut causes: Vec<_> = self.causes.iter().collect();
        causes.sort_by_key(|&(_, count)| Reverse(count));
        text.extend(causes.iter().map(|&(&cause, count)| {
            let name = cause_name(cause);
            tr!("{count:>6}  {name}\n", "{count:>6}  {name}  [{cause}]\n", name)
                .get(self.lang)
                .to_owned()
        }));
        text.extend(
            words::masked(self.mask.count()).map(|note| format!("{}\n", note.get(self.lang))),
        );
        text
    }
}

/// An id is English already.
fn cause_name(cause: Cause) -> Text {
    Text { en: cause.id().to_owned(), zh: causes::rule(cause).page.title.zh.to_owned() }
}
