//! What differs between shells.

use std::borrow::Cow;

use crate::facts::Facts;
use crate::vocab::Clue;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shell {
    Posix,
    Cmd,
    Power,
    Notebook,
}

impl Shell {
    pub(super) fn of(Facts { job, clues, .. }: &Facts) -> Self {
        let is_windows = clues.has(Clue::Windows) && !clues.has(Clue::Wsl);
        match is_windows || job.command.as_ref().is_some_and(|command| command.is_for_windows) {
            _ if clues.has(Clue::Notebook) => Self::Notebook,
            true if clues.has(Clue::PowerShell) => Self::Power,
            true => Self::Cmd,
            false => Self::Posix,
        }
    }

    /// The command that sets a variable for the jobs started after it.
    pub(super) fn set(self, name: &str, value: &str) -> String {
        match self {
            Self::Posix if value.starts_with('<') => format!("export {name}={value}"),
            Self::Posix => format!("export {name}={}", quote(value)),
            Self::Cmd => format!("set {name}={value}"),
            Self::Power => format!("$env:{name} = '{value}'"),
            Self::Notebook => format!("%env {name}={value}"),
        }
    }

    /// A word that the shell passes on as it is. `None` where no quoting is sure to.
    pub(super) fn word(self, text: &str) -> Option<Cow<'_, str>> {
        match self {
            _ if text.contains(char::is_control) => None,
            Self::Posix => Some(quote(text)),
            // IPython fills these in before any shell sees the line.
            Self::Notebook => (!text.contains(['$', '{'])).then(|| quote(text)),
            Self::Cmd | Self::Power => {
                let is_bare = |c: char| c.is_alphanumeric() || "_-+=:./\\".contains(c);
                let is_quotable = text.chars().all(|c| is_bare(c) || " ,()".contains(c))
                    && !text.is_empty()
                    && !text.ends_with('\\');
                match text.chars().all(is_bare) && !text.is_empty() {
                    true => Some(text.into()),
                    false => is_quotable.then(|| format!("\"{text}\"").into()),
                }
            }
        }
    }
}

/// For a POSIX shell. Libraries also quote `=`, which would hide an assignment and clutter every flag.
pub(crate) fn quote(text: &str) -> Cow<'_, str> {
    let is_bare = |c: char| c.is_alphanumeric() || "_-+=:,./@%".contains(c);
    match text.strip_prefix("~/") {
        Some(below) => format!("~/{}", quote(below)).into(),
        None if !text.is_empty() && text.chars().all(is_bare) => text.into(),
        None => format!("'{}'", text.replace('\'', r"'\''")).into(),
    }
}
