//! Makes edits in the user's shell script.

use std::ops::Range;

use super::command::{given_by, splices, starts_a_job, takes};
use super::edit::Edit;
use super::file::{Revised, line_start};
use super::manner::Manner;
use super::shell::Shell;
use super::write;
use crate::facts::{Command, Config};
use crate::tools::Syntax;

/// Parts of the text, each with what takes its place. The first is the lead's.
type Replacements = Vec<(Range<usize>, String)>;

/// `traced` is the script that failed, which tells its command from the others.
pub(super) fn revise(
    script: &Config,
    edits: &[Edit],
    manner: &Manner,
    traced: Option<&str>,
) -> Option<Revised> {
    let others: Vec<usize> = script.others_than(traced).map(start).collect();
    let commands: Vec<&Command> = script
        .commands
        .iter()
        .filter(|command| others.binary_search(&start(command)).is_err())
        .collect();
    let (mut replacements, code) = match manner.syntax {
        Syntax::Variable | Syntax::Inside(_) => export(script, &commands, edits, manner.syntax)?,
        Syntax::Form(before, ..) if before.starts_with('#') => {
            (direct(script, edits, manner.syntax)?, None)
        }
        _ => give(&commands, edits, manner)?,
    };
    let (line, mut text) = (script.line_at(replacements.first()?.0.start), script.text.clone());
    replacements.sort_by_key(|(span, _)| span.start);
    replacements.dedup_by_key(|(span, _)| span.clone());
    replacements.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
    Some(Revised { text, line, code })
}

/// Sets variables where the script sets them, or else above the job's command.
fn export(
    script: &Config,
    commands: &[&Command],
    edits: &[Edit],
    syntax: Syntax,
) -> Option<(Replacements, Option<String>)> {
    let job = commands.iter().position(|command| starts_a_job(command))?;
    let line = line_start(&script.text, start(commands[job]));
    let indent: String = script.text[line..].chars().take_while(|c| " \t".contains(*c)).collect();
    let (mut replacements, mut added, mut code) = (Vec::new(), String::new(), Vec::new());
    for edit in edits {
        let (name, value) = (write::name(&edit.name, syntax), write::value(&edit.value, syntax));
        let variable = if let Syntax::Inside(variable) = syntax { variable } else { &name };
        let words = commands[..=job].iter().flat_map(|command| &command.words);
        let old = words
            .rev()
            .find_map(|word| Some((word, word.variable().filter(|(own, _)| *own == variable)?.1)));
        let value = match (syntax, old) {
            (_, Some((word, _))) if word.expands => return None,
            (Syntax::Inside(_), _) => {
                let parts = old.iter().flat_map(|(_, old)| old.split(','));
                let kept = parts.filter(|part| !part.is_empty() && !part.starts_with(&name));
                kept.map(|part| format!("{part},")).collect::<String>() + &format!("{name}:{value}")
            }
            _ => value,
        };
        let setting = Shell::Posix.set(variable, &value);
        match old {
            Some((word, _)) => {
                replacements.push((word.span.clone(), setting.split_once(' ')?.1.to_owned()))
            }
            None => added += &format!("{indent}{setting}{}", script.line_end()),
        }
        code.push(setting);
    }
    replacements.extend((!added.is_empty()).then_some((line..line, added)));
    Some((replacements, Some(code.join("\n"))))
}

/// Changes a scheduler's directive, or adds one among the others.
fn direct(script: &Config, edits: &[Edit], syntax: Syntax) -> Option<Replacements> {
    let [edit] = edits else { return None };
    let line = write::option(edit, syntax, Shell::Posix);
    let (mark, option) = line.split_once(' ')?;
    let mut directives = script.commands.iter().filter(|command| command.words[0].text == mark);
    let given = directives
        .clone()
        .rev()
        .find_map(|directive| Some(span_of(directive, given_by(directive, edit)?)));
    Some(vec![match given {
        Some(span) => (span, option.to_owned()),
        None => {
            let at = start(directives.next_back()?);
            (at..at, format!("{line}{}", script.line_end()))
        }
    }])
}

/// Gives options to the one command that takes them, through its variables if they all have one.
fn give(
    commands: &[&Command],
    edits: &[Edit],
    manner: &Manner,
) -> Option<(Replacements, Option<String>)> {
    let lead = edits.first()?;
    let takers =
        || commands.iter().enumerate().filter(|(_, command)| takes(command, edits, manner));
    let has_lead = takers().any(|(_, command)| command.find(&lead.name).is_some());
    let mut rivals: Vec<_> =
        takers().filter(|(_, command)| !has_lead || command.find(&lead.name).is_some()).collect();
    // A variable may have the option's name.
    if rivals.iter().any(|(_, command)| command.assignment().is_none()) {
        rivals.retain(|(_, command)| command.assignment().is_none());
    }
    let [(nth, command)] = rivals[..] else { return None };

    let assigned = |edit: &Edit| {
        let value = &command.words[given_by(command, edit)?.end - 1];
        let name = value.text.rsplit('=').next()?.strip_prefix('$')?.trim_matches(['{', '}']);
        let mut assignments = commands[..nth]
            .iter()
            .filter_map(|earlier| earlier.assignment())
            .filter(|&(own, ..)| own == name);
        let (.., word) = assignments
            .next()
            .filter(|(.., word)| !word.expands && assignments.next().is_none())?;
        Some((word.span.clone(), format!("{name}={}", write::value(&edit.value, Syntax::Flags))))
    };
    if let Some(variables) = edits.iter().map(assigned).collect::<Option<Replacements>>() {
        let code = variables.iter().map(|(_, new)| new.as_str()).collect::<Vec<_>>().join("\n");
        return Some((variables, Some(code)));
    }
    let mut splices = splices(command, edits, manner);
    (command.assignment().is_none() || splices.iter().all(|(words, _)| !words.is_empty()))
        .then_some(())?;
    splices.sort_by_key(|(words, _)| Some(words) != given_by(command, lead).as_ref());
    let placed = splices.into_iter().map(|(words, new)| {
        let gap = if words.is_empty() { " " } else { "" };
        (span_of(command, words), format!("{gap}{new}"))
    });
    Some((placed.collect(), None))
}

fn start(command: &Command) -> usize {
    command.words[0].span.start
}

/// Where some words stand in the text, or the end of the word before none.
fn span_of(command: &Command, words: Range<usize>) -> Range<usize> {
    let end = command.words[words.end - 1].span.end;
    if words.is_empty() { end..end } else { command.words[words.start].span.start..end }
}
