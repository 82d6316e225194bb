//! How a tool's options, and the code that stands in for them, are declared.
//!
//! A value is written as in JSON (`true`, `4`, `{"stage": 3}`), but a string needs no quotes. Each
//! syntax then writes it in its own way.

use super::{Change, Syntax, To, Tool, When, any};
use crate::vocab::{Cost, Key, Phrase, setters};

/// One way to make a change. A named option is also read from the log, so that it is not advised twice.
#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) change: Change,
    pub(crate) words: Words,
    /// Where it can be written in one way only, whichever the user chose for the tool's other options.
    pub(crate) syntax: Option<Syntax>,
    /// The file, variable or window that it goes in, where that is not its tool's.
    pub(crate) goes_in: Option<&'static str>,
    /// What turns a switch on, or the number to give where the present one is none or unknown.
    pub(crate) on: Option<&'static str>,
    /// What turns a switch off, where that is ever advised.
    pub(crate) off: Option<&'static str>,
    /// What follows a number, which is then written as a string.
    pub(crate) unit: Option<&'static str>,
    pub(crate) default: Option<&'static str>,
    /// It is not halved to less than this.
    pub(crate) least: Option<f64>,
    /// The options that must be set with it. Those that are in effect are left out.
    pub(crate) needs: &'static [(&'static str, &'static str)],
    /// All of these must hold for it to be advised.
    pub(crate) when: &'static [When],
    /// What to do, where the fix's own sentence would be untrue of this option.
    pub(crate) action: Option<Phrase>,
    /// What the user must know to use it.
    pub(crate) note: Option<Phrase>,
    /// Its note asks for more than the edit, so that a command with only that would not run.
    pub(crate) needs_more: bool,
    /// Where it is not the fix's own.
    pub(crate) cost: Option<Cost>,
    /// Other names under which logs show the option.
    pub(crate) also: &'static [&'static str],
    /// It is read even where its tool is not seen, since other programs mean the same by it.
    pub(crate) is_anywhere: bool,
    /// It is read inside longer names too.
    pub(crate) is_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Words {
    /// An option, which is read with dashes, spaces or nothing for its underscores. A name that
    /// starts with a dash is read only as a flag.
    Name(&'static str, Takes),
    /// Text to paste, in which `{}` stands for the value.
    Code(&'static str),
    /// Words that show a setting without naming it, in any log.
    Sign(&'static str),
    /// Why the tool refuses the change, or gains nothing by it.
    Refusal(Phrase),
}

/// What an option is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Takes {
    // The value that a fix works out for one of the settings that whyoom understands.
    Number,
    Switch,
    Word,
    // For any other option.
    Value(&'static str),
    Half,
    Double,
    /// It is taken away, and so is advised only where the log shows it.
    Nothing,
}

const fn row(change: Change, words: Words) -> Row {
    Row {
        change,
        words,
        syntax: None,
        goes_in: None,
        on: None,
        off: None,
        unit: None,
        default: None,
        least: None,
        needs: &[],
        when: &[],
        action: None,
        note: None,
        needs_more: false,
        cost: None,
        also: &[],
        is_anywhere: false,
        is_part: false,
    }
}

pub(super) const fn number(key: Key, name: &'static str) -> Row {
    row(any(key), Words::Name(name, Takes::Number))
}

pub(super) const fn switch(key: Key, name: &'static str) -> Row {
    row(any(key), Words::Name(name, Takes::Switch))
}

pub(super) const fn word(key: Key, name: &'static str) -> Row {
    row(any(key), Words::Name(name, Takes::Word))
}

pub(super) const fn set(change: Change, name: &'static str, value: &'static str) -> Row {
    row(change, Words::Name(name, Takes::Value(value)))
}

pub(super) const fn lower(change: Change, name: &'static str) -> Row {
    row(change, Words::Name(name, Takes::Half))
}

pub(super) const fn raise(change: Change, name: &'static str) -> Row {
    row(change, Words::Name(name, Takes::Double))
}

pub(super) const fn remove(change: Change, name: &'static str) -> Row {
    row(change, Words::Name(name, Takes::Nothing))
}

pub(super) const fn code(change: Change, code: &'static str) -> Row {
    row(change, Words::Code(code))
}

pub(super) const fn sign(key: Key, to: To, words: &'static str) -> Row {
    row(Change::Set(key, to), Words::Sign(words)).anywhere()
}

pub(super) const fn refuse(change: Change, en: &'static str, zh: &'static str) -> Row {
    row(change, Words::Refusal(Phrase::new(en, zh)))
}

impl Words {
    pub(crate) fn takes(self) -> Option<Takes> {
        if let Self::Name(_, takes) = self { Some(takes) } else { None }
    }
}

impl Row {
    pub(super) const fn written(self, syntax: Syntax) -> Self {
        Self { syntax: Some(syntax), ..self }
    }

    pub(super) const fn action(self, en: &'static str, zh: &'static str) -> Self {
        Self { action: Some(Phrase::new(en, zh)), ..self }
    }

    pub(super) const fn note(self, en: &'static str, zh: &'static str) -> Self {
        Self { note: Some(Phrase::new(en, zh)), ..self }
    }

    /// A note on what else the user has to do to the command.
    pub(super) const fn besides(self, en: &'static str, zh: &'static str) -> Self {
        Self { needs_more: true, ..self.note(en, zh) }
    }

    pub(super) const fn anywhere(self) -> Self {
        Self { is_anywhere: true, ..self }
    }

    pub(super) const fn part(self) -> Self {
        Self { is_part: true, ..self }
    }

    setters! {
        goes_in: &'static str => Some,
        on: &'static str => Some,
        off: &'static str => Some,
        unit: &'static str => Some,
        default: &'static str => Some,
        least: f64 => Some,
        cost: Cost => Some,
        needs: &'static [(&'static str, &'static str)],
        when: &'static [When],
        also: &'static [&'static str],
    }

    /// The names that it is read under. A log may show a dotted one without its sections.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.name().map(last_part).into_iter().chain(self.also.iter().copied())
    }

    pub(crate) fn needed_names(&self) -> impl Iterator<Item = &'static str> {
        self.needs.iter().map(|&(name, _)| last_part(name))
    }

    /// Whether it can be advised, and not only read.
    pub(crate) fn is_written(&self, tool: &Tool) -> bool {
        match self.words {
            Words::Name(..) => {
                !matches!(self.syntax.unwrap_or(tool.syntax()), Syntax::Python | Syntax::Shell)
            }
            Words::Sign(_) => false,
            Words::Code(_) | Words::Refusal(_) => true,
        }
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        if let Words::Name(name, _) = self.words { Some(name) } else { None }
    }

    pub(crate) fn makes(&self, change: Change) -> bool {
        let (Change::Set(own, way), Change::Set(key, to)) = (self.change, change) else {
            return self.change == change;
        };
        let takes_value = way == To::Any
            && match self.words {
                Words::Name(_, Takes::Switch) => {
                    to == To::On || to == To::Off && self.off.is_some()
                }
                Words::Refusal(_) => true,
                _ => !matches!(to, To::On | To::Off),
            };
        (own == key || Some(own) == key.stand_in()) && (way == to || takes_value)
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
