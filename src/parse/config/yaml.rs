//! YAML, and JSON as the part of it that it is.

use std::collections::HashMap;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde::de::IgnoredAny;

use super::{Data, Entry, Section, Unparsed, inside};
use crate::read::Span;

/// Gives a mapping the entries of another.
const MERGE: &str = "<<";

pub(super) fn read_json(text: &str) -> Result<Data, Unparsed> {
    let text_alone = text.trim_start_matches('\u{feff}');
    let mut values = serde_json::Deserializer::from_str(text_alone).into_iter::<IgnoredAny>();
    match (values.next(), values.next()) {
        (Some(Err(error)), _) | (_, Some(Err(error))) => Err(Unparsed::Line(error.line() as u64)),
        (_, Some(Ok(_))) => Err(Unparsed::Records),
        // Only YAML's parser tells where each value stands.
        _ => read(&text.replace('\t', " ")),
    }
}

pub(super) fn read(text: &str) -> Result<Data, Unparsed> {
    let body = text.trim_start_matches('\u{feff}');
    // The parser counts characters.
    let starts = body.char_indices().map(|(at, _)| at + text.len() - body.len());
    let offsets: Vec<usize> = starts.collect();
    let offset = |nth: usize| offsets.get(nth).copied().unwrap_or(text.len());
    let mut tree =
        Tree { text, data: Data::default(), open: Vec::new(), anchors: HashMap::new(), end: 0 };
    for event in Parser::new_from_str(body) {
        let (event, span) = event.map_err(|error| Unparsed::Line(error.marker().line() as u64))?;
        tree.take(event, offset(span.start.index())..offset(span.end.index()))?;
    }
    Ok(tree.data)
}

struct Tree<'a> {
    text: &'a str,
    data: Data,
    /// Outermost first.
    open: Vec<Collection>,
    /// The length of each anchored node's name, and its entries.
    anchors: HashMap<usize, (usize, Range<usize>)>,
    /// Of the last thing that was written.
    end: usize,
}

struct Collection {
    section: Section,
    is_list: bool,
    /// The key that waits for its value, and where it stands.
    key: Option<(String, Span)>,
    anchor: usize,
    first_entry: usize,
}

impl Tree<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), Unparsed> {
        let first_entry = self.data.entries.len();
        match event {
            Event::Scalar(key, ..) if let Some(mapping) = self.mapping_without_key() => {
                mapping.section.first.get_or_insert(span.start);
                mapping.key = Some((key.into_owned(), span));
            }
            Event::Scalar(value, style, anchor, _) => {
                let (name, key) = self.next_name()?;
                let span = self.own_span(&value, style, span, key.as_ref());
                self.end = span.end;
                self.anchors.insert(anchor, (name.len(), first_entry..first_entry + 1));
                let at = key.as_ref().map_or(span.start, |key| key.start);
                self.data.add(Entry {
                    name,
                    value: value.into_owned(),
                    span: key.and(Some(span)),
                    at,
                })?;
            }
            Event::Alias(anchor) => {
                let (name, _) = self.next_name()?;
                self.end = span.end;
                let (len, entries) = self.anchors.get(&anchor).cloned().unwrap_or_default();
                for nth in entries {
                    let Entry { name: own, value, .. } = &self.data.entries[nth];
                    let name = format!("{name}{}", own.get(len..).unwrap_or_default());
                    let name = name.trim_start_matches('.').to_owned();
                    self.data.add(Entry {
                        name,
                        value: value.clone(),
                        span: None,
                        at: span.start,
                    })?;
                }
            }
            Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => {
                let is_inline = self.text[span.clone()].starts_with(['{', '[']);
                self.end = if is_inline { span.start + 1 } else { self.end };
                let section = Section { name: self.next_name()?.0, first: None, end: 0, is_inline };
                let is_list = matches!(event, Event::SequenceStart(..));
                self.open.push(Collection { section, is_list, key: None, anchor, first_entry });
            }
            Event::MappingEnd | Event::SequenceEnd => self.close(span),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, closing: Span) {
        let Some(Collection { section, is_list, anchor, first_entry, .. }) = self.open.pop() else {
            return;
        };
        self.anchors.insert(anchor, (section.name.len(), first_entry..self.data.entries.len()));
        let end = self.end;
        self.end = if section.is_inline { closing.start + 1 } else { end };
        self.data.sections.extend((!is_list).then_some(Section { end, ..section }));
    }

    fn mapping_without_key(&mut self) -> Option<&mut Collection> {
        self.open.last_mut().filter(|open| !open.is_list && open.key.is_none())
    }

    /// The name of the value that comes next, and its key's place. A list's items have the list's name.
    fn next_name(&mut self) -> Result<(String, Option<Span>), Unparsed> {
        let Some(open) = self.open.last_mut() else { return Ok(Default::default()) };
        let named = match open.key.take() {
            Some((key, span)) if key != MERGE => (inside(&open.section.name, &key), Some(span)),
            _ => (open.section.name.clone(), None),
        };
        self.data.spend(named.0.len() + 1)?;
        Ok(named)
    }

    /// The parser's span for a value can take in the blanks and the comment after it.
    fn own_span(&self, value: &str, style: ScalarStyle, span: Span, key: Option<&Span>) -> Span {
        let written = &self.text[span.clone()];
        let is_blank = |rest: &str| rest.trim_start().chars().next().is_none_or(|next| next == '#');
        let len = match (style, key) {
            (ScalarStyle::Plain, Some(key))
                if value.is_empty()
                    || !written.starts_with(&value[..value.ceil_char_boundary(1)]) =>
            {
                let colon = self.text[key.end..].find(':').map_or(key.end, |at| key.end + at + 1);
                return colon..colon;
            }
            (ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, _) => {
                let ends = written.match_indices(['"', '\'']).skip(1).map(|(at, _)| at + 1);
                ends.into_iter().find(|&end| is_blank(&written[end..]))
            }
            _ => None,
        };
        span.start..span.start + len.unwrap_or(written.trim_end().len())
    }
}
