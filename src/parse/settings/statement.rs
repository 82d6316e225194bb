//! Reads one statement of a setting: the whole name around a stem, and the value after it.

use std::sync::LazyLock;

use regex::Regex;

use super::{Authority, Sources, Stated, Written, names, spoken};
use crate::parse::{Names, mention, standing};
use crate::read::{Doc, Span, squeezed};
use crate::tools::{Change, Row, Syntax, Takes, To, Words};
use crate::vocab::{Key, Value, switch};

/// What joins a name to its value, and the value.
static VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let joint = r#"\s*(?:[:=]|\.\.+)|,\s*["']| *\|(?: *[a-z]+ *\|)?|, [ -~]{0,40}default ?=|"#;
    let section = r#"\{\s*["']?(?:enabled|device)["']?:\s*"#;
    let value = r"(?:[\w./~+-]|,\d\d\d\b)+";
    let pattern =
        format!(r#"(?-u)^["'`]?(?<joint>{joint})\s*(?:{section})?["'\[(]?(?<value>{value})?"#);
    Regex::new(&pattern).expect("a valid pattern")
});

pub(super) fn read(
    doc: &Doc,
    row: &Row,
    name: &str,
    stem: Span,
    sources: &Sources,
    known: &Names,
) -> Option<Stated> {
    let (Change::Set(key, To::Any), Words::Name(_, of)) = (row.change, row.words) else {
        return None;
    };
    let (typed, in_prose) = (Typed::around(doc, stem.clone()), sources.prose.contains(stem.start));
    if !typed.spells(name, row.is_part)
        || typed.is_in_usage()
        || mention::is_advised(doc, stem.start)
    {
        return None;
    }
    let (value, is_default) = typed.value(row, key, of, in_prose)?;
    // A section's common word, such as `memory`, means nothing without the section.
    let section =
        row.name().and_then(|own| own.rsplit('.').nth(1)).filter(|_| !name.contains(['_', '-']));
    if section
        .is_some_and(|section| !squeezed(typed.lead).ends_with(&squeezed(&format!("{section}."))))
    {
        return None;
    }
    let (mut key, is_specific) = names::qualify(key, &typed.qualifiers(in_prose))?;
    // A bare `dtype` is one tensor's, unless it is printed among settings or given to what loads a model.
    let line =
        || doc.around(stem.start, 0, 0).start.max(stem.start.saturating_sub(200))..stem.start;
    let is_of_a_tensor = || {
        doc.find_any(names::TENSORS, line()).is_some()
            || sources.is_traced(stem.start) && doc.find_any(names::LOADERS, line()).is_none()
    };
    if name == "dtype" && !typed.is_flag() && is_of_a_tensor() {
        return None;
    }
    if key == Key::Batch && !is_specific && is_in_evaluation_section(doc, stem.start) {
        key = Key::EvalBatch;
    }
    let authority = match &value {
        Value::Word(name) if key == Key::Model && !(known.tells_size)(name) => Authority::Default,
        // A dump has an adapter's rank whether or not one is used.
        Value::Switch(true) if names::RANKS.contains(&name) && !typed.is_flag() => {
            Authority::Default
        }
        _ if is_default => Authority::Default,
        _ if in_prose && !typed.is_flag() => Authority::Spoken,

        _ => Authority::Given,
    };
    Some(Stated {
        key,
        value,
        name: typed.name(),
        syntax: typed.syntax(),
        at: stem.start,
        authority,
        is_specific,
        only_for: None,
    })
}

/// The option at `stem` with its value as text, whatever it means.
pub(super) fn written(
    doc: &Doc,
    name: &'static str,
    stem: Span,
    sources: &Sources,
) -> Option<Written> {
    let (typed, at) = (Typed::around(doc, stem.clone()), stem.start);
    if !typed.spells(name, true) {
        return None;
    }
    let option = (name, !typed.spells(name, false));
    // A program that lists or recommends a flag takes it, and says nothing of its value.
    if typed.is_in_usage() || mention::is_advised(doc, at) {
        let (value, syntax, authority) = (String::new(), Some(Syntax::Flags), Authority::Default);
        return typed.is_flag().then(|| Written {
            option,
            name: typed.name(),
            value,
            syntax,
            at,
            authority,
        });
    }
    let captures = VALUE.captures(typed.after)?;
    let (joint, text) =
        (captures["joint"].trim(), captures.name("value").map_or("", |value| value.as_str()));
    let is_value = !text.is_empty()
        && !captures[0].contains('\n')
        && (!text.starts_with('-') || text.parse::<f64>().is_ok());
    let value = match (typed.is_flag() && joint.is_empty(), is_value) {
        (true, false) => "true",
        (true, true) => text,
        (false, true) if !joint.is_empty() => text,
        _ => return None,
    };
    let authority = match () {
        _ if joint.contains("default") => Authority::Default,
        _ if sources.prose.contains(at) => Authority::Spoken,
        _ => sources.authority(doc, at),
    };
    Some(Written {
        option,
        name: typed.name(),
        value: value.trim_end_matches('.').to_owned(),
        syntax: typed.syntax(),
        at,
        authority,
    })
}

/// Whether the nearest heading of a configuration, or of a log, is the evaluation's.
fn is_in_evaluation_section(doc: &Doc, at: usize) -> bool {
    let recent = doc.around(at, 8, 0).start.max(at.saturating_sub(300))..at;
    let last = |headings: &[&str]| {
        headings
            .iter()
            .flat_map(|heading| doc.find_in(heading, recent.clone()))
            .filter(|span| doc.starts_word(span.start))
            .map(|span| span.start)
            .max()
    };
    let after_batch = |heading: usize| doc.find_in("batch_size", heading..at).next().is_none();
    last(names::EVALUATION_SECTIONS).filter(|&heading| after_batch(heading))
        > last(names::TRAINING_SECTIONS)
}

/// A name as it stands in the log, with what is on each side of it.
struct Typed<'a> {
    /// The line up to the stem. It ends in `lead`.
    before: &'a str,
    lead: &'a str,
    stem: &'a str,
    tail: &'a str,
    after: &'a str,
    /// It stands in a configuration file.
    is_data: bool,
}

impl<'a> Typed<'a> {
    fn around(doc: &'a Doc, span: Span) -> Self {
        let is_name = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let line_start = doc.line_at(span.start).span.start;
        let before = doc.slice(line_start.max(span.start.saturating_sub(80))..span.start);
        let (stem, rest) = (doc.slice(span.clone()), doc.slice(span.end..span.end + 300));
        let mut after = rest.trim_start_matches(|c| c != '.' && is_name(c));
        // `Total train batch size (w. parallel) = 8` and `batch size per device = 8`.
        if stem.contains(' ') && (after.starts_with(" per") || after.starts_with(" (")) {
            after = &after[after.find(['=', ':', '\n']).filter(|&end| end < 60).unwrap_or(0)..];
        }
        let lead = &before[before.trim_end_matches(is_name).len()..];
        Self {
            before,
            lead,
            stem,
            tail: &rest[..rest.len() - after.len()],
            after,
            is_data: standing::is_config_file(doc),
        }
    }

    fn is_flag(&self) -> bool {
        self.lead.starts_with('-')
    }

    /// `[--fp16]`, as a program lists the flags that it takes.
    fn is_in_usage(&self) -> bool {
        self.is_flag()
            && self.before.strip_suffix(self.lead).is_some_and(|opening| opening.ends_with('['))
    }

    fn is_words(&self) -> bool {
        self.stem.contains(' ')
    }

    fn spells(&self, name: &str, is_part: bool) -> bool {
        let is_whole = self.tail.is_empty()
            && (self.lead.trim_matches('-').is_empty() || self.lead.ends_with('.'));
        let is_that_flag = self.is_flag() && self.stem == name.trim_start_matches('-');
        // A single word is also inside others, as `tile` is in `percentile`.
        let is_apart = !name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            || !self.lead.ends_with(char::is_alphabetic)
                && !self.tail.starts_with(char::is_alphabetic);
        (is_whole || is_part && is_apart) && (is_that_flag || !name.starts_with('-'))
    }

    fn syntax(&self) -> Option<Syntax> {
        let next = self.after.trim_start_matches([' ', '=']).split_whitespace().next();
        let is_boolean = next.is_some_and(|word| word.to_lowercase().parse::<bool>().is_ok());
        Some(match self.after.trim_start_matches(' ').as_bytes() {
            _ if self.is_flag() && is_boolean => Syntax::ValuedFlags,
            [b'=', ..] if self.is_flag() => Syntax::JoinedFlags,
            _ if self.is_flag() => Syntax::Flags,
            [b'=', ..] => Syntax::Keywords,
            [b'"', b':', ..] => Syntax::Json,
            // A key of YAML opens its line.
            [b':', ..] if self.before.strip_suffix(self.lead)?.trim().is_empty() => Syntax::Yaml,
            _ => return None,
        })
    }

    /// What to write to change the setting. Words are not something to type.
    fn name(&self) -> String {
        if self.is_words()
            || !self.is_flag()
                && self.after.starts_with(' ')
                && !self.after.trim_start().starts_with(['=', ':', '.', '|'])
        {
            String::new()
        } else {
            [self.lead.trim_start_matches("args."), self.stem, self.tail].concat()
        }
    }

    fn qualifiers(&self, in_prose: bool) -> String {
        let label = self
            .before
            .rsplit([',', ':', '|', '='])
            .next()
            .filter(|_| self.is_words() && !in_prose);
        squeezed(&format!("{}:{}|{}", self.stem, label.unwrap_or(self.lead), self.tail))
    }

    /// The value, and whether it is only a parser's default.
    fn value(&self, row: &Row, key: Key, of: Takes, in_prose: bool) -> Option<(Value, bool)> {
        let captures = VALUE.captures(self.after)?;
        let (joint, next) = (captures["joint"].trim(), &self.after[captures.get_match().end()..]);
        let text = captures.name("value").map_or("", |value| value.as_str().trim_end_matches('.'));
        // `batch: 120` and `stage 2` are how logs count, so a single word must be assigned.
        let is_assigned = self.is_data
            || self.is_flag()
            || joint.contains('=')
            || self.after.starts_with(['"', '\'']);
        let is_also_a_counter =
            ["batch", "stage"].iter().any(|word| self.stem.eq_ignore_ascii_case(word));
        let switch = |text: &str| match text {
            "" => None,
            _ if [row.on, row.off].contains(&Some(text)) => Some(row.on == Some(text)),
            _ => switch(text),
        };
        let value = match of {
            Takes::Number if joint.is_empty() && in_prose && !self.is_flag() => {
                Value::Number(spoken::number_after(self.after)?)
            }
            Takes::Number if is_also_a_counter && !is_assigned => return None,
            Takes::Number if joint == "=" && !in_prose && goes_on(next) => return None,
            Takes::Number => Value::Number(number(text)?),
            Takes::Switch if self.is_flag() && joint.is_empty() => {
                let is_own = !captures[0].contains('\n') && !next.starts_with('%');
                Value::Switch(switch(text).filter(|_| is_own).or(switch("true"))?)
            }
            _ if joint.is_empty() && !self.is_flag() && !self.stem.ends_with('(') => return None,
            Takes::Switch => Value::Switch(
                switch(text).or((self.is_flag() && text.starts_with('-')).then_some(true))?,
            ),
            Takes::Word => Value::Word(word(text, next, key)?.to_owned()),
            _ => return None,
        };
        Some((value, joint.contains("default")))
    }
}

/// Whether a number is only the start of an expression.
fn goes_on(next: &str) -> bool {
    let next = next.trim_start_matches(' ');
    ["*", "+ ", "/ ", "if "].iter().any(|operator| next.starts_with(operator))
        && !next.starts_with("**")
}

/// A literal, as opposed to the next flag or an expression in code.
fn word<'a>(text: &'a str, next: &str, key: Key) -> Option<&'a str> {
    let is_code = next.starts_with('(')
        || ["-", "args.", "self."].iter().any(|start| text.starts_with(start));
    (!is_code && names::can_be(key, text)).then_some(text)
}

fn number(text: &str) -> Option<f64> {
    let digits = text.replace(',', "");
    let (digits, scale) =
        digits.strip_suffix(['k', 'K']).map_or((digits.as_str(), 1.0), |digits| (digits, 1024.0));
    let is_plain = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    digits.parse::<f64>().ok().filter(|value| is_plain && *value < 1e15).map(|value| value * scale)
}
