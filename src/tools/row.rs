//! How a tool's options, and the code that stands in for them, are declared.

use super::{Change, Recipe, To, Tool};
use crate::vocab::{Clue, DeviceKind, Fix, Key, Resource, Role, Version, setters};

/// One way to make a change. A named option is also how the setting is read from a log.
#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) change: Change,
    pub(crate) words: Words,
    pub(crate) syntax: Option<Syntax>,
    /// What turns a switch on, where that is not just true, and off, where that is ever advised.
    pub(crate) on: &'static str,
    pub(crate) off: &'static str,
    /// All of these must hold for it to be advised.
    pub(crate) when: &'static [When],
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
    Name(&'static str, Type),
    /// Text to paste, in which `{}` stands for the value.
    Code(&'static str),
    /// Words that show a setting without naming it, in any log.
    Sign(&'static str),
    /// The tool has no such thing, and those under it are no help.
    Lacking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Number,
    Switch,
    Word,
}

/// How an option is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `--name value`
    Flags,
    /// `--name=value`
    JoinedFlags,
    /// `name=value`
    Keywords,
    /// `function(..., name=value)`
    Call(&'static str),
    /// `name: value`
    Yaml,
    /// `"name": value`
    Json,
    /// `export NAME=value`
    Variable,
    /// `export VARIABLE=name:value`
    Inside(&'static str),
    /// What stands before the name, between it and the value, and after the value.
    Form(&'static str, &'static str, &'static str),
    /// Statements, which have no form for a bare name, so that one is only read.
    Python,
    /// Commands, which have none either.
    Shell,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum When {
    Has(Clue),
    Device(DeviceKind),
    OutOf(Resource),
    Job(Role),
    With(&'static Tool),
    /// Nothing shows the tool to be older.
    Since(Version),
    /// The failure's message is the tool's own.
    Reports,
    Not(&'static When),
}

/// For an option of training, in a tool that also runs an engine.
pub(super) const UNLESS_SERVING: &[When] = &[When::Not(&When::Job(Role::Serves))];

const fn row(change: Change, words: Words) -> Row {
    Row {
        change,
        words,
        syntax: None,
        on: "",
        off: "",
        when: &[],
        also: &[],
        is_anywhere: false,
        is_part: false,
    }
}

pub(super) const fn number(key: Key, name: &'static str) -> Row {
    row(Change::Set(key, To::Any), Words::Name(name, Type::Number))
}

pub(super) const fn switch(key: Key, name: &'static str) -> Row {
    row(Change::Set(key, To::Any), Words::Name(name, Type::Switch))
}

pub(super) const fn word(key: Key, name: &'static str) -> Row {
    row(Change::Set(key, To::Any), Words::Name(name, Type::Word))
}

/// Code that gives a setting whichever value is wanted.
pub(super) const fn code(key: Key, code: &'static str) -> Row {
    sets(key, To::Any, code)
}

pub(super) const fn turn_on(key: Key, code: &'static str) -> Row {
    sets(key, To::On, code)
}

pub(super) const fn turn_off(key: Key, code: &'static str) -> Row {
    sets(key, To::Off, code)
}

pub(super) const fn sets(key: Key, to: To, code: &'static str) -> Row {
    row(Change::Set(key, to), Words::Code(code))
}

/// Code for a fix that is no one setting.
pub(super) const fn snippet(fix: Fix, code: &'static str) -> Row {
    recipe(Recipe::For(fix), code)
}

pub(super) const fn recipe(recipe: Recipe, code: &'static str) -> Row {
    row(Change::Snippet(recipe), Words::Code(code))
}

pub(super) const fn sign(key: Key, to: To, words: &'static str) -> Row {
    row(Change::Set(key, to), Words::Sign(words)).anywhere()
}

pub(super) const fn lacks(change: Change) -> Row {
    row(change, Words::Lacking)
}

impl Row {
    pub(super) const fn written(self, syntax: Syntax) -> Self {
        Self { syntax: Some(syntax), ..self }
    }

    pub(super) const fn anywhere(self) -> Self {
        Self { is_anywhere: true, ..self }
    }

    pub(super) const fn part(self) -> Self {
        Self { is_part: true, ..self }
    }

    setters! { on: &'static str, off: &'static str, when: &'static [When], also: &'static [&'static str] }

    /// The names that it is read under. A log may show a dotted one without its sections.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.name()
            .and_then(|name| name.rsplit('.').next())
            .into_iter()
            .chain(self.also.iter().copied())
    }

    /// Whether it can be advised, and not only read.
    pub(crate) fn is_written(&self, tool: &Tool) -> bool {
        match self.words {
            Words::Name(..) => {
                !matches!(self.syntax.unwrap_or(tool.syntax), Syntax::Python | Syntax::Shell)
            }
            Words::Sign(_) => false,
            Words::Code(_) | Words::Lacking => true,
        }
    }

    pub(crate) fn name(&self) -> Option<&'static str> {
        if let Words::Name(name, _) = self.words { Some(name) } else { None }
    }

    pub(crate) fn makes(&self, change: Change) -> bool {
        let (Change::Set(own, way), Change::Set(key, to)) = (self.change, change) else {
            return self.change == change;
        };
        let is_switch = matches!(self.words, Words::Name(_, Type::Switch));
        let takes_value = way == To::Any
            && is_switch == matches!(to, To::On | To::Off)
            && (to != To::Off || !self.off.is_empty());
        (own == key || Some(own) == key.stand_in()) && (way == to || takes_value)
    }
}
