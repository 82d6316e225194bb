//! The ways in which an option is written.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    /// `--name value`, and `--name` alone for true.
    Flags,
    /// `--name=value`, and `--name` alone for true.
    JoinedFlags,
    /// `--name value`, and `--name True`, for a parser that has no bare switches.
    ValuedFlags,
    /// `a.b=1 c=2` on a command line, after this flag unless it is empty.
    Overrides(&'static str),
    /// `a=1, b="x"` in Python. A name's dashes become underscores, as they do in `Call`.
    Keywords,
    /// `function(..., a=1, b="x")`
    Call(&'static str),
    /// In these three, a name's dots are its sections.
    Yaml,
    Json,
    Toml,
    /// `export NAME=value`, or what the user's shell has for that.
    Variable,
    /// `export VARIABLE=name:value`
    Inside(&'static str),
    /// `Label: value`, for a setting in a window.
    Window,
    /// A line for each option: what stands before the name, between it and the value, and after that.
    Form(&'static str, &'static str, &'static str),
    /// Statements, which have no form for a bare name, so that one is only read.
    Python,
    /// Commands, which have none either.
    Shell,
}

impl Syntax {
    pub(crate) fn is_flags(self) -> bool {
        matches!(self, Self::Flags | Self::JoinedFlags | Self::ValuedFlags)
    }

    pub(crate) fn is_typed_in_command(self) -> bool {
        self.is_flags() || matches!(self, Self::Overrides(_))
    }
}
