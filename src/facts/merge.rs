//! Decides which failures are one, and which of them is the root.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Source;
use crate::parse::{Failure, Field, Figures, Precision, Stack};
use crate::read::{Doc, Span, squeezed, whole_words};
use crate::vocab::{Framework, Status};

/// The most that is kept of an incident's messages, and of a long line on each side of one.
const MAX_MESSAGE: usize = 4000;
const MAX_MARGIN: usize = 500;

/// Failures that are one incident, each with the position of its log, in the order of the input.
pub(super) struct Group<'a> {
    first: (usize, &'a Failure),
    rest: Vec<(usize, &'a Failure)>,
    place: Option<Place>,
    /// The command that started its run, where a log holds several.
    command: &'a str,
}

/// The file, line and function of the innermost frame.
type Place = (String, Option<u32>, String);

/// The root failure first: the earliest of the most serious.
pub(super) fn groups(sources: &[Source]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (nth, source) in sources.iter().enumerate() {
        for failure in &source.seen.failures {
            let (place, command) = (place_of(failure), source.command_before(failure.span.start));
            // A rerun with other settings is another story, even if it ends in the same place.
            let is_same_job =
                |group: &&mut Group<'_>| group.first.0 != nth || group.command == command;
            match groups
                .iter_mut()
                .rev()
                .filter(is_same_job)
                .find(|group| group.takes(nth, failure, place.as_ref()))
            {
                Some(group) => {
                    group.rest.push((nth, failure));
                    group.place = group.place.take().or(place);
                }
                None => {
                    groups.push(Group { first: (nth, failure), rest: Vec::new(), place, command })
                }
            }
        }
    }
    // Launchers kill the other ranks once one has failed.
    let root = groups
        .iter()
        .position(|group| group.lead().1.status == Status::Fatal)
        .unwrap_or(groups.len());
    let mut later = groups.split_off(root);
    later.retain(|group| {
        !(group.lead().1.kind.is_kill() && group.lead().1.status == Status::Suspected)
    });
    groups.append(&mut later);
    groups.sort_by_key(|group| group.lead().1.status);
    groups
}

fn place_of(failure: &Failure) -> Option<Place> {
    let frame = Stack::new(&failure.frames).place().filter(|frame| !frame.path.is_empty())?;
    // An error that is raised again, in other words, happened somewhere else.
    if frame.source.starts_with("raise ")
        && failure.message.precision == Precision::Exact
        && failure.figures.get(Field::Allocated).is_some()
    {
        return None;
    }
    let file = frame.path.rsplit(['/', '\\']).next().unwrap_or_default();
    // A translated copy keeps the line's number, and not always the function's name.
    let function = if frame.line.is_some() { "" } else { &frame.function };
    Some((squeezed(file), frame.line, squeezed(function)))
}

impl<'a> Group<'a> {
    fn takes(&self, source: usize, failure: &Failure, place: Option<&Place>) -> bool {
        let (last_source, last) = self.rest.last().copied().unwrap_or(self.first);
        let first = self.first.1;
        if failure.kind.is_kill() || first.kind.is_kill() {
            // Kernel, scheduler, launcher and shell each report the one kill.
            return failure.kind.is_kill() && first.kind.is_kill();
        }
        let ends_alike =
            (last.status == Status::Recovered) == (failure.status == Status::Recovered);
        if failure.message.precision == Precision::Wrapper
            || last.message.precision == Precision::Wrapper && self.rest.is_empty()
        {
            return last_source == source && ends_alike;
        }
        let in_one_place =
            self.place.as_ref().zip(place).map_or(ends_alike, |(ours, theirs)| ours == theirs);
        // Ranks that print into one another garble their tracebacks, and not their requests.
        let is_other_rank = || {
            let writer = |of: &Failure| (of.figures.bytes(Field::Index), of.ranks.first().copied());
            let request = failure.figures.bytes(Field::Requested);
            request.is_some()
                && request == first.figures.bytes(Field::Requested)
                && ends_alike
                && [first, last].iter().any(|known| writer(known) != writer(failure))
        };
        first.framework == failure.framework
            && first.resource == failure.resource
            && (in_one_place || is_other_rank())
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (usize, &'a Failure)> + Clone {
        [self.first].into_iter().chain(self.rest.iter().copied())
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &'a Failure> + Clone {
        self.members().map(|(_, failure)| failure)
    }

    /// The first complete message among the most serious.
    pub(super) fn lead(&self) -> (usize, &'a Failure) {
        let rank = |(_, failure): &(usize, &Failure)| {
            let is_wrapper = failure.message.precision == Precision::Wrapper;
            let fields = [
                Field::Requested,
                Field::Allocated,
                Field::Total,
                Field::Free,
                Field::Limit,
                Field::Index,
            ];
            let stated =
                fields.iter().filter(|&&field| failure.figures.get(field).is_some()).count();
            (failure.status, is_wrapper, Reverse(stated), failure.framework == Framework::Unknown)
        };
        self.members().min_by_key(rank).unwrap_or(self.first)
    }

    /// A member that failed where most did: the lead if it has a traceback, or else the fullest.
    pub(super) fn best_traced(&self) -> (usize, &'a Failure) {
        let lead = self.lead();
        let ending = |failure: &'a Failure| {
            Stack::new(&failure.frames)
                .place()
                .map(|frame| &frame.source)
                .filter(|source| !source.starts_with("raise "))
        };
        let serious = self
            .members()
            .filter(|(_, failure)| failure.status == lead.1.status || lead.1.frames.len() <= 1);
        let members: Vec<_> = serious
            .map(|member| (member, ending(member.1).filter(|source| !source.is_empty())))
            .collect();
        let mut votes: HashMap<&String, usize> = HashMap::new();
        members
            .iter()
            .filter_map(|(_, ending)| *ending)
            .for_each(|source| *votes.entry(source).or_default() += 1);
        let best = members.into_iter().min_by_key(|&((_, failure), ending)| {
            let is_traced = failure.frames.len() > 1;
            let votes = ending.filter(|_| is_traced).map(|source| votes[source]);
            Reverse((votes, is_traced && std::ptr::eq(failure, lead.1), failure.frames.len()))
        });
        best.map_or(lead, |(member, _)| member)
    }

    pub(super) fn first_in(&self, source: usize) -> usize {
        self.members().find(|&(nth, _)| nth == source).map_or(0, |(_, failure)| failure.span.start)
    }

    /// One of each different message, the lead's first. Together they are one report of the
    /// failure.
    fn chain(&self) -> Vec<(usize, &'a Failure)> {
        let mut chain = vec![self.lead()];
        for member in self.members() {
            if chain.iter().all(|(_, known)| known.message.template != member.1.message.template) {
                chain.push(member);
            }
        }
        chain
    }

    pub(super) fn figures(&self) -> Figures {
        let mut figures = Figures::default();
        self.chain().iter().for_each(|(_, failure)| figures.fill_from(&failure.figures));
        figures.take(Field::Scratch);
        figures
    }

    pub(super) fn occurrences(&self) -> u64 {
        let copies = |of: &Failure| {
            let same =
                self.failures().filter(|failure| failure.message.template == of.message.template);
            same.fold(0u64, |sum, failure| sum.saturating_add(failure.count))
        };
        self.chain().iter().map(|(_, failure)| copies(failure)).max().unwrap_or(1)
    }

    /// The lines from which the chain was read, in the order of the log.
    pub(super) fn message(&self, sources: &[Source]) -> String {
        let spans = |(nth, failure): (usize, &'a Failure)| {
            [&failure.span]
                .into_iter()
                .chain(&failure.context)
                .map(move |span| (nth, with_its_line(&sources[nth].doc, span)))
        };
        let mut spans: Vec<(usize, Span)> = self.chain().into_iter().flat_map(spans).collect();
        spans.sort_by_key(|(nth, span)| (*nth, span.start));
        spans.dedup_by(|next, kept| {
            let overlaps = next.0 == kept.0 && next.1.start <= kept.1.end;
            kept.1.end = if overlaps { kept.1.end.max(next.1.end) } else { kept.1.end };
            overlaps
        });
        let lines: Vec<&str> =
            spans.into_iter().map(|(nth, span)| sources[nth].doc.slice(span).trim()).collect();
        let message = lines.join("\n");
        if message.len() <= MAX_MESSAGE {
            return message;
        }
        whole_words(&message[..message.floor_char_boundary(MAX_MESSAGE)]).to_owned()
    }
}

/// Widens a span to whole lines, or in a flattened traceback back to the class of the last error.
fn with_its_line(doc: &Doc, span: &Span) -> Span {
    let line_start = doc.line_at(span.start).span.start;
    let lead = doc.slice(line_start.max(span.start.saturating_sub(MAX_MARGIN))..span.start);
    let mut start = span.start - lead.len();
    if start > line_start || lead.contains("File \"") {
        start += lead.rfind("Error:").and_then(|end| lead[..end].rfind(' ')).unwrap_or(lead.len());
    }
    let rest = doc.slice(span.end..doc.line_at(span.end.saturating_sub(1)).span.end);
    let margin = if rest.len() <= MAX_MARGIN {
        rest
    } else {
        whole_words(&rest[..rest.floor_char_boundary(MAX_MARGIN)])
    };
    start..span.end + margin.len()
}
