//! Finds the dialects' messages in a log, and settles overlapping matches.

use std::cmp::Reverse;

use super::copies::{manner, worth_reading};
use super::dialect::{Dialect, MESSAGE_REACH, Message, Precision};
use super::dialects::DIALECTS;
use super::figures::Figures;
use super::frame::Frame;
use super::{Spans, mention, template};
use crate::read::{Doc, Span};
use crate::vocab::{DeviceKind, Framework, Kind, Phase, Resource, Status};

/// Openings shorter than this are also parts of unrelated words.
const SHORT_OPENING: usize = 14;

/// Lines within which an exact message speaks for a shared one. C++ stacks can stand between them.
const SAME_ERROR_LINES: usize = 40;

/// One printed report of a failure.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) message: &'static Message,
    /// The template, and the clauses that belong to its sentence.
    pub(crate) span: Span,
    /// Other places that its figures, or its meaning, were read from.
    pub(crate) context: Vec<Span>,
    pub(crate) status: Status,
    pub(crate) framework: Framework,
    pub(crate) resource: Resource,
    pub(crate) device: Option<DeviceKind>,
    pub(crate) phase: Option<Phase>,
    pub(crate) kind: Kind,
    pub(crate) figures: Figures,
    /// The processes that the message lists.
    pub(crate) holders: Vec<Holder>,
    /// Outermost first.
    pub(crate) frames: Vec<Frame>,
    /// 1, and the copies that were counted without being read.
    pub(crate) count: u64,
    /// The ranks that printed any of them.
    pub(crate) ranks: Vec<u32>,
    /// Equal for copies that were raised alike, or caught and logged alike.
    pub(crate) manner: u64,
}

/// A process that holds memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Holder {
    pub(crate) pid: u64,
    pub(crate) bytes: u64,
    pub(crate) name: Option<String>,
}

impl Failure {
    /// The message's line with some lines before and after it, however long those are.
    pub(super) fn around(&self, doc: &Doc, before: usize, after: usize) -> Span {
        let lines = doc.around(self.span.start, before, after);
        let width = |lines: usize| (lines + 1) * MESSAGE_REACH / 3;
        let start = lines.start.max(self.span.start.saturating_sub(width(before)));
        start..lines.end.min(self.span.end + width(after)).max(self.span.end)
    }

    /// Whether one of `phrases` stands within `lines` of the message.
    pub(super) fn near(&self, doc: &Doc, lines: usize, phrases: &[&str]) -> bool {
        doc.find_any(phrases, self.around(doc, lines, lines)).is_some()
    }

    /// Fills in figures from the last match of `template` within `lines` before the message.
    pub(super) fn read_before(&mut self, doc: &Doc, lines: usize, template: &str) {
        let span = self.around(doc, lines, 0).start..self.span.start;
        if let Some((span, figures)) = template::find(doc, template, span).last() {
            self.take_figures(span, &figures);
        }
    }

    /// Fills in figures that were read at `span`.
    pub(super) fn take_figures(&mut self, span: Span, figures: &Figures) {
        let known = self.figures.clone();
        self.figures.fill_from(figures);
        if self.figures != known {
            self.context.push(span);
        }
    }

    /// Whether one of `phrases` stands within `lines`, on which the failure's meaning then rests.
    pub(super) fn rests_on(&mut self, doc: &Doc, lines: usize, phrases: &[&str]) -> bool {
        let found = doc.find_any(phrases, self.around(doc, lines, lines));
        self.context.extend(found.clone());
        found.is_some()
    }

    /// Makes it harmless. It stays a match, so that no vaguer dialect claims its words.
    pub(super) fn dismiss(&mut self) {
        self.message = &const { Message::harmless("") };
    }

    pub(super) fn move_to_host(&mut self) {
        self.resource = Resource::Host;
        self.device = Some(DeviceKind::Cpu);
    }
}

/// The failures in a log, in its order, and the spans of every message, harmless ones too.
pub(super) fn find(doc: &Doc) -> (Vec<Failure>, Vec<Span>) {
    let (mut matches, mut mentions) = (Vec::new(), Vec::new());
    for dialect in DIALECTS {
        for message in dialect.messages {
            matches.extend(read_all(doc, dialect, message, &mut mentions));
        }
    }
    let mentions = Spans::new(mentions);
    matches.retain(|(head, failure)| {
        failure.message.precision < Precision::Vague || !mentions.contains(head.start)
    });
    // Of two readings of the same words, the more precise and then the longer one is right.
    matches.sort_by_key(|(head, failure)| (failure.message.precision, Reverse(head.len())));
    let mut kept: Vec<(Span, Failure)> = Vec::new();
    for (head, failure) in matches {
        if !kept
            .iter()
            .any(|(other_head, other)| yields(doc, (&head, &failure), (other_head, other)))
        {
            kept.push((head, failure));
        }
    }
    let mut failures: Vec<Failure> = kept.into_iter().map(|(_, failure)| failure).collect();
    failures.sort_by_key(|failure| failure.span.start);
    let spans = failures.iter().map(|failure| failure.span.clone()).collect();
    failures.retain(|failure| failure.message.status.is_some());
    (failures, spans)
}

/// Whether a match gives way to one that was kept. Each comes with the span of its template.
fn yields(
    doc: &Doc,
    (head, failure): (&Span, &Failure),
    (kept_head, kept): (&Span, &Failure),
) -> bool {
    if head.start < kept_head.end && kept_head.start < head.end {
        return true;
    }
    let precision = failure.message.precision;
    if precision <= Precision::Wrapper {
        return false;
    }
    let lines_apart = doc.row(head.start).abs_diff(doc.row(kept_head.start));
    let is_on_its_lines =
        (doc.row(kept_head.start)..=doc.row(kept_head.end - 1)).contains(&doc.row(head.start));
    let same_line = is_on_its_lines && head.start.abs_diff(kept_head.start) < MESSAGE_REACH / 3;
    if same_line || kept.span.contains(&head.start) {
        return !std::ptr::eq(failure.message, kept.message);
    }
    // What kills a job after it has caught a failure is another failure.
    if failure.kind.is_kill() && !kept.kind.is_kill() {
        return false;
    }
    let is_better =
        kept.message.status == Some(Status::Fatal) && kept.message.precision < precision;
    is_better && (precision >= Precision::Vague || lines_apart <= SAME_ERROR_LINES)
}

/// Each match with the span of its template. Those that are only mentioned go to `mentions`.
fn read_all(
    doc: &Doc,
    dialect: &Dialect,
    message: &'static Message,
    mentions: &mut Vec<Span>,
) -> Vec<(Span, Failure)> {
    let is_short = template::opening(message.template).len() < SHORT_OPENING;
    let heads: Vec<Span> = template::find(doc, message.template, doc.whole())
        .map(|(head, _)| head)
        .filter(|head| {
            !is_short || doc.starts_word(head.start) || message.precision == Precision::Guess
        })
        .collect();
    let manners: Vec<u64> = heads.iter().map(|head| manner(doc, head.start)).collect();
    let mut found: Vec<(Span, Failure)> = Vec::new();
    for ((nth, head), is_read) in
        heads.iter().cloned().enumerate().zip(worth_reading(doc, &heads, &manners))
    {
        let count = doc.line_at(head.start).repeats.saturating_add(1);
        if !is_read {
            if let Some((_, last)) = found.iter_mut().rfind(|(_, read)| read.manner == manners[nth])
            {
                last.count = last.count.saturating_add(count);
                last.ranks.extend(doc.ranks(head.start));
            }
            continue;
        }
        let Some((_, figures)) = template::read(message.template, &doc.text()[head.start..]) else {
            continue;
        };
        let mut failure = Failure {
            message,
            span: head.clone(),
            context: Vec::new(),
            status: message.status.unwrap_or(Status::Recovered),
            framework: dialect.framework,
            resource: message.resource,
            device: message.device,
            phase: message.phase,
            kind: message.kind,
            figures,
            holders: Vec::new(),
            frames: Vec::new(),
            count,
            ranks: doc.ranks(head.start).collect(),
            manner: manners[nth],
        };
        read_clauses(doc, &mut failure, heads.get(nth + 1).map_or(usize::MAX, |next| next.start));
        if message.status.is_some() && mention::is_mention(doc, &failure) {
            mentions.push(head);
            continue;
        }
        let stands = (message.beside.is_empty() || failure.rests_on(doc, 3, message.beside))
            && message.refine.is_none_or(|refine| refine(doc, &mut failure));
        if stands {
            found.push((head, failure));
        }
    }
    for template in dialect.context {
        read_context(doc, template, &mut found);
    }
    found
}

fn read_clauses(doc: &Doc, failure: &mut Failure, next_copy: usize) {
    let Span { start, end: head_end } = failure.span;
    let mut region = start..next_copy.min(head_end + failure.message.reach);
    if failure.message.reach <= MESSAGE_REACH {
        let next_error = doc.find_in("Traceback (most recent", region.clone()).next();
        region.end = next_error.map_or(region.end, |header| header.start);
    }
    for clause in failure.message.clauses {
        let Some((span, figures)) = template::find(doc, clause, region.clone()).next() else {
            continue;
        };
        failure.take_figures(span.clone(), &figures);
        if span.end < head_end + MESSAGE_REACH {
            failure.span.end = failure.span.end.max(span.end);
        }
    }
}

/// Gives each failure the figures of the last match before it, or else of the first after it.
fn read_context(doc: &Doc, template: &str, failures: &mut [(Span, Failure)]) {
    if failures.is_empty() {
        return;
    }
    let lines: Vec<(Span, Figures)> = template::find(doc, template, doc.whole()).collect();
    for (head, failure) in failures {
        let earlier = lines.partition_point(|(span, _)| span.start < head.start);
        if let Some((span, figures)) = lines.get(earlier.saturating_sub(1)) {
            failure.take_figures(span.clone(), figures);
        }
    }
}

/// The spans of advice that frameworks print whatever went wrong.
pub(super) fn boilerplate(doc: &Doc) -> Vec<Span> {
    let pairs = DIALECTS.iter().flat_map(|dialect| dialect.boilerplate);
    let spans = pairs.flat_map(|&(first, last)| {
        doc.find(first).map(move |opening| {
            let rest = opening.end..opening.end + MESSAGE_REACH / 2;
            let line_end = doc.line_at(opening.start).span.end.min(rest.end);
            opening.start..doc.find_in(last, rest).next().map_or(line_end, |closing| closing.end)
        })
    });
    spans.collect()
}
