//! Makes edits in the words of a command.

use std::ops::Range;

use super::edit::{Edit, Literal};
use super::manner::Manner;
use super::shell::Shell;
use super::write;
use crate::facts::{Command, Word};
use crate::tools::{self, Layer, Syntax, Trait};
use crate::vocab::switch;

/// The words that give way to new text. None do where it is inserted.
pub(super) type Splice = (Range<usize>, String);

/// A job's command with a change made.
#[derive(Clone, Debug)]
pub(crate) struct Corrected {
    /// Quoted. A line may be broken between any two.
    words: Vec<String>,
    /// In its shell a backslash continues a line.
    can_continue: bool,
}

impl Corrected {
    pub(crate) fn on_one_line(&self) -> String {
        self.words.join(" ")
    }

    /// In lines of about this width, with each flag beside its value.
    pub(crate) fn lines(&self, width: usize) -> Vec<String> {
        const CONTINUED: &str = " \\";
        let mut lines: Vec<String> = Vec::new();
        let pieces =
            self.words.chunk_by(|word, next| word.starts_with('-') && !next.starts_with('-'));
        for piece in pieces.map(|words| words.join(" ")) {
            match lines.last_mut() {
                Some(line)
                    if !self.can_continue
                        || line.len() + 1 + piece.len() + CONTINUED.len() <= width =>
                {
                    *line += &format!(" {piece}")
                }
                Some(line) => {
                    *line += CONTINUED;
                    lines.push(format!("  {piece}"));
                }
                None => lines.push(piece),
            }
        }
        lines
    }
}

/// The whole command, from words that are quoted anew, so that none can become anything else.
pub(super) fn correct(
    command: &Command,
    edits: &[Edit],
    manner: &Manner,
    shell: Shell,
) -> Option<Corrected> {
    if !command.is_whole
        || command.words.iter().any(|word| word.expands)
        || !takes(command, edits, manner)
    {
        return None;
    }
    // Git Bash runs on Windows too.
    let shell =
        if command.is_for_windows || shell == Shell::Notebook { shell } else { Shell::Posix };
    let assignments = command.words.iter().take_while(|word| word.variable().is_some()).count();
    let quoted = command.words.iter().enumerate().map(|(nth, word)| {
        match word.variable().filter(|_| nth < assignments) {
            Some((name, value)) => Some(format!("{name}={}", shell.word(value)?)),
            None => shell.word(&word.text).map(Into::into),
        }
    });
    let mut words: Vec<String> = quoted.collect::<Option<_>>()?;
    for (replaced, text) in splices(command, edits, manner).into_iter().rev() {
        words.splice(replaced, Some(text).filter(|text| !text.is_empty()));
    }
    if shell == Shell::Notebook {
        words.first_mut()?.insert(0, '!');
    }
    Some(Corrected { words, can_continue: matches!(shell, Shell::Posix | Shell::Notebook) })
}

/// Whether the command is one that such options are given to.
pub(super) fn takes(command: &Command, edits: &[Edit], manner: &Manner) -> bool {
    let is_its_own = manner.voice.is_some_and(|voice| {
        let has_an_option =
            voice.all_options().any(|name| name.len() > 2 && command.find(name).is_some());
        match voice.commands {
            [] => has_an_option || voice.layer == Layer::Application && starts_a_job(command),
            own => has_an_option || own.iter().any(|program| command.after(program).is_some()),
        }
    });
    manner.syntax.is_typed_in_command()
        && (is_its_own || edits.iter().any(|edit| command.find(&edit.name).is_some()))
}

pub(super) fn starts_a_job(command: &Command) -> bool {
    tools::commands().any(|program| command.after(program).is_some())
}

/// In the order of the command.
pub(super) fn splices(command: &Command, edits: &[Edit], manner: &Manner) -> Vec<Splice> {
    let (mut splices, mut added) = (Vec::new(), Vec::new());
    for edit in edits {
        match given_by(command, edit) {
            Some(words) if edit.value == Literal::Removed => splices.push((words, String::new())),
            Some(words) => {
                let old = &command.words[words.start].text;
                let (name, syntax) = match (old.split_once('='), manner.syntax) {
                    (Some((name, _)), _) if name.starts_with('-') => (name, Syntax::JoinedFlags),
                    (Some((name, _)), _) => (name, Syntax::Overrides("")),
                    (None, _) if words.len() > 1 => (old.as_str(), Syntax::ValuedFlags),
                    (None, _) => (old.as_str(), Syntax::Flags),
                };
                splices.push((
                    words,
                    write::option(&Edit::new(name, edit.value.clone()), syntax, Shell::Posix),
                ));
            }
            None if edit.value == Literal::Removed => {}
            None => added.push(edit.clone()),
        }
    }
    if !added.is_empty() {
        // A second such flag would take the place of the first.
        let opened = if let Syntax::Overrides(flag) = manner.syntax {
            command.find(flag).filter(|_| !flag.is_empty())
        } else {
            None
        };
        let launcher = manner.voice.filter(|voice| voice.has(Trait::Launches));
        let launched = launcher
            .and_then(|voice| voice.commands.iter().find_map(|program| command.after(program)));
        let at = opened.map(|nth| nth + 1).or(launched).unwrap_or(command.words.len());
        let syntax = if opened.is_some() { Syntax::Overrides("") } else { manner.syntax };
        splices.push((at..at, write::write(&added, syntax, Shell::Posix)));
    }
    splices.sort_by_key(|(words, _)| (words.start, words.end));
    splices.dedup_by(|next, kept| next.0.start < kept.0.end);
    splices
}

/// The words that give an option now: its name, and its value where that stands apart.
pub(super) fn given_by(command: &Command, edit: &Edit) -> Option<Range<usize>> {
    let nth = command.find(&edit.name)?;
    let is_switch = matches!(edit.value.bare(), "true" | "false") || edit.value == Literal::Removed;
    let is_value = |Word { text, .. }: &Word| match is_switch {
        // What follows a switch may be the script or its input.
        true => {
            switch(text).is_some()
                || edit.value == Literal::Removed
                    && !text.starts_with('-')
                    && !text.contains(['.', '/'])
        }
        false => !text.starts_with('-') || text.parse::<f64>().is_ok(),
    };
    let has_value =
        !command.words[nth].text.contains('=') && command.words.get(nth + 1).is_some_and(is_value);
    Some(nth..nth + 1 + usize::from(has_value))
}
