//! The one place where a change becomes text: in the user's own name for it, or else their tool's.

use super::remedy;
use crate::facts::{Facts, Job};
use crate::tools::{self, Change, Layer, Row, Syntax, To, Tool, Trait, Words};
use crate::vocab::{Clue, Fix, Key, Role};

/// Printed where the log gives no number.
const UNKNOWN: &str = "<N>";
/// Their names mean nothing but on and off, whoever chose them.
const PLAIN_SWITCHES: [Key; 3] = [Key::Checkpointing, Key::Fp16, Key::Bf16];

/// All that the user types, in the syntax of the first change.
pub(super) fn spell(changes: &[Change], facts: &Facts) -> Option<String> {
    let (job, (&first, rest)) = (&facts.job, changes.split_first()?);
    let (syntax, mut code) = lead(first, job)?;
    code.extend(rest.iter().filter_map(|&change| follow(change, syntax, job)));
    let is_windows = facts.clues.has(Clue::Windows) && !facts.clues.has(Clue::Wsl);
    Some(in_shell(code, syntax, is_windows))
}

/// How each tool makes a fix.
pub(crate) fn spellings(fix: Fix) -> Vec<(&'static str, String)> {
    let usual = [Change::usual(fix)];
    let changes = Some(remedy(fix).changes).filter(|own| !own.is_empty()).unwrap_or(&usual);
    let spelled = tools::rows().filter_map(|(tool, row)| {
        let &change = changes.iter().find(|&&change| row.makes(change))?;
        let (syntax, code) = by_row(change, tool, row)?;
        Some((tool.name, in_shell(code, syntax, false)))
    });
    let mut spelled: Vec<_> = spelled.collect();
    spelled.dedup();
    spelled
}

fn lead(change: Change, job: &Job) -> Option<(Syntax, String)> {
    let command = match change {
        Change::Env(name, to) => format!("{name}={}", value(to)),
        Change::Command(command, None) => command.to_owned(),
        Change::Command(command, Some(key)) => format!("{command} {}", job.settings.word(key)?),
        Change::Snippet(_) => return by_tool(change, job),
        Change::Set(key, to) => return as_typed(key, to, job).or_else(|| by_tool(change, job)),
    };
    Some((Syntax::Shell, command))
}

/// Under the name that the log shows, if that is one by which the setting can be given this value.
fn as_typed(key: Key, to: To, job: &Job) -> Option<(Syntax, String)> {
    let (name, change) = (job.settings.typed_name(key)?, Change::Set(key, to));
    let has_flags = job.settings.iter().any(|(_, setting)| setting.name.starts_with("--"));
    // A dump leaves out a name's sections, and a variable's `export`.
    let is_cut_short = job.way_to(change).is_some_and(|(_, row)| {
        let is_longer = row.syntax == Some(Syntax::Variable) || row.name() != Some(name);
        is_longer && row.change == Change::Set(key, To::Any) && row.names().next() == Some(name)
    });
    let is_echo =
        is_cut_short || job.has(Trait::PrintsOtherNames) || job.role == Role::Serves && has_flags;
    let syntax = match to {
        To::On if PLAIN_SWITCHES.contains(&key) && has_flags => Syntax::Flags,
        To::On if PLAIN_SWITCHES.contains(&key) => Syntax::Keywords,
        To::Number(_) if job.settings.number(key).is_none() => return None,
        To::Number(_) if name.starts_with("--") => Syntax::JoinedFlags,
        To::Number(_) if name.starts_with('-') => Syntax::Flags,
        To::Number(_) if !is_echo || by_tool(change, job).is_none() => Syntax::Keywords,
        _ => return None,
    };
    Some((syntax, assign(syntax, name, to)?))
}

/// A further change, if the syntax has a way to list it.
fn follow(change: Change, syntax: Syntax, job: &Job) -> Option<String> {
    let Change::Set(key, to) = change else { return Some(format!(" {}", lead(change, job)?.1)) };
    let separator = match syntax {
        Syntax::Flags | Syntax::JoinedFlags => " ",
        Syntax::Keywords => ", ",
        _ => return None,
    };
    let name = job.settings.typed_name(key).or_else(|| job.way_to(change)?.1.name())?;
    Some(format!("{separator}{}", assign(syntax, name.trim_start_matches('-'), to)?))
}

fn by_tool(change: Change, job: &Job) -> Option<(Syntax, String)> {
    let (tool, row) = job.way_to(change)?;
    let has_application = job.tools.iter().any(|tool| tool.layer == Layer::Application);
    let is_out_of_reach = |syntax| {
        has_application
            && tool.layer == Layer::Framework
            && matches!(syntax, Syntax::Python | Syntax::Call(_))
    };
    by_row(change, tool, row).filter(|&(syntax, _)| !is_out_of_reach(syntax))
}

fn by_row(change: Change, tool: &Tool, row: &Row) -> Option<(Syntax, String)> {
    let syntax = row.syntax.unwrap_or(tool.syntax);
    let to = match change {
        Change::Set(_, To::On) if !row.on.is_empty() => To::Word(row.on),
        Change::Set(_, To::Off) if !row.off.is_empty() => To::Word(row.off),
        Change::Set(_, to) => to,
        _ => To::Any,
    };
    let code = match row.words {
        Words::Name(name, _) => assign(syntax, name, to)?,
        Words::Code(template) => template.replace("{}", &value(to)),
        Words::Sign(_) | Words::Lacking => return None,
    };
    Some((syntax, code))
}

fn assign(syntax: Syntax, name: &str, to: To) -> Option<String> {
    let (value, dashes) = (value(to), if name.starts_with('-') { "" } else { "--" });
    Some(match (syntax, to) {
        (Syntax::Flags | Syntax::JoinedFlags, To::On) => format!("{dashes}{name}"),
        (Syntax::Flags, _) => format!("{dashes}{name} {value}"),
        (Syntax::JoinedFlags, _) => format!("{dashes}{name}={value}"),
        (Syntax::Keywords | Syntax::Variable, _) => format!("{name}={value}"),
        (Syntax::Call(function), _) => format!("{function}(..., {name}={value})"),
        (Syntax::Yaml | Syntax::Json, To::On) => assign(syntax, name, To::Word("true"))?,
        (Syntax::Yaml, _) => format!("{name}: {value}"),
        (Syntax::Json, _) => format!("\"{name}\": {value}"),
        (Syntax::Inside(variable), _) => format!("{variable}={name}:{value}"),
        (Syntax::Form(before, joint, after), _) => format!("{before}{name}{joint}{value}{after}"),
        (Syntax::Python | Syntax::Shell, _) => return None,
    })
}

fn value(to: To) -> String {
    match to {
        To::Number(number) => number.to_string(),
        To::On => "True".to_owned(),
        To::Off => "False".to_owned(),
        To::Word(word) => word.to_owned(),
        To::Any => UNKNOWN.to_owned(),
    }
}

/// Makes a command of a variable's assignment.
fn in_shell(code: String, syntax: Syntax, is_windows: bool) -> String {
    match syntax {
        Syntax::Variable | Syntax::Inside(_) if is_windows => format!("set {code}"),
        Syntax::Variable | Syntax::Inside(_) => format!("export {code}"),
        _ => code,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::{self, Names};
    use crate::tools::Type;
    use crate::vocab::Value;

    #[test]
    fn what_a_row_writes_it_reads() {
        for (tool, row) in tools::rows().filter(|(tool, row)| row.is_written(tool)) {
            let (Change::Set(key, _), Words::Name(_, of)) = (row.change, row.words) else {
                continue;
            };
            let (to, value) = match of {
                Type::Switch => (To::On, Value::Switch(true)),
                Type::Number => (To::Number(7.0), Value::Number(7.0)),
                Type::Word if key == Key::JobMemory => (To::Number(7.0), Value::Word("7G".into())),
                Type::Word if key == Key::Optimizer => (To::Word("sgd"), Value::Word("sgd".into())),
                Type::Word => (To::Word("fp8"), Value::Word("fp8".into())),
            };
            let (_, code) = by_row(Change::Set(key, to), tool, row).unwrap();
            let doc = crate::read::doc_of(&format!("{}{code}", tool.commands.concat()));
            let names = Names { cards: Vec::new(), tells_size: |_| false };
            let read = parse::parse(&doc, parse::detect(&doc), &names).settings;
            assert!(read.iter().any(|read| read.key == key && read.value == value), "{code}");
        }
    }
}
