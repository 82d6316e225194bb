//! The one place where a change becomes text: in the user's own name for it, or else their tool's.

mod command;
mod edit;
mod file;
mod manner;
mod script;
mod shell;
mod together;
mod write;

use std::sync::Arc;

use super::remedy::Step;
use crate::facts::{Config, Facts, Job, Lever, Way};
use crate::tools::{Change, Layer, Row, Syntax, Takes, To, Tool, Trait, Words};
use crate::vocab::{Direction, Fix, Role, Text, tr};
use command::Corrected;
use edit::{Edit, Literal};
use manner::Manner;
use shell::Shell;
pub(crate) use shell::quote;
pub(super) use together::{Medium, together};

/// A fix as the user makes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spelled {
    /// All that changes, in one syntax.
    pub(crate) code: String,
    pub(super) fit: Fit,
    /// The file, variable or window that it goes in, and the line of a file that was read.
    pub(crate) place: Option<(String, Option<u64>)>,

    /// The job's whole command, with the change made.
    pub(crate) command: Option<Corrected>,
    /// One of the user's files, and its text with the change made.
    pub(crate) revision: Option<(Arc<Config>, String)>,
    /// What it was made of, if it is named options, to be joined by others.
    options: Option<(Vec<Edit>, Manner)>,
    /// The user has more to do than its code shows.
    needs_more: bool,
}

/// How near code comes to the job, least first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// The user has to find its place, and adapt it.
    #[default]
    Pattern,
    /// An option, or code for this very tool.
    Own,
    /// It is for the frame that failed, or undoes a flag that the user typed.
    Pointed,
}

/// Gives a step its code where there is any, or says why the job's tools cannot take it.
pub(super) fn spell(step: &mut Step, facts: &Facts) -> Result<(), Text> {
    let Some(&lead) = step.changes.first() else { return Ok(()) };
    spell_by(step, way(step, lead, &facts.job), facts)
}

/// The same, by an option that the caller chose.
pub(super) fn spell_by(step: &mut Step, way: Way<'_>, facts: &Facts) -> Result<(), Text> {
    let (job, shell, lead) = (&facts.job, Shell::of(facts), step.changes[0]);
    step.spelled = match (lead, way) {
        (Change::Command(command, None), _) => Some(plain(command.to_owned())),
        (Change::Command(command, Some(key)), _) => {
            job.settings.word(key).map(|word| plain(format!("{command} {}", shell::quote(word))))
        }
        (Change::Env(name, to), _) => Some(options(
            step,
            vec![Edit::new(name, to.into())],
            Manner::plain(Syntax::Variable),
            facts,
        )),
        (_, Way::Refused(why)) => return Err(why.into()),
        (_, way) if let Some((edit, syntax)) = typed(lead, way, job) => {
            let manner = Manner::of_typed(&edit.name, syntax, job);
            Some(options(step, vec![edit], manner, facts))
        }
        (_, Way::Spent(lever)) => return Err(in_effect(lever)),
        (_, Way::Unknown) => {
            step.remark(what_to_look_for(lead, step.fix, facts));
            None
        }
        (_, Way::Open(lever)) => {
            let passed = lever.row.name().and_then(|name| facts.runs.passed.get(name));
            if let (Some(&passed), Some(Takes::Half)) = (passed, lever.row.words.takes()) {
                (step.count, step.has_passed) = (Some(passed), true);
            }
            adopt(step, lever, job);
            step.remark(
                (step.has_passed && step.count.is_some())
                    .then(|| tr!("this passed in another run", "另一次运行用这个值成功了")),
            );
            let mut spelled = match lever.row.words {
                Words::Code(template) => {
                    step.remark(value_of(lead).in_words().filter(|_| template.contains("{}")));
                    snippet(template, lead, lever, shell)
                }
                _ => {
                    let mut edits = edit::of_lever(lead, lever, job);
                    if let (Some(count), Some(Takes::Half | Takes::Double)) =
                        (step.count, lever.row.words.takes())
                    {
                        edits[0].value = To::Number(count as f64).into();
                    }
                    options(step, edits, Manner::of_lever(lever, job), facts)
                }
            };
            spelled.needs_more = lever.row.needs_more;
            spelled.command.take_if(|_| lever.row.needs_more);
            spelled.fit = if lever.is_pointed() { Fit::Pointed } else { spelled.fit };
            Some(spelled)
        }
    };
    Ok(())
}

/// Named options, with the step's further changes.
fn options(step: &mut Step, mut edits: Vec<Edit>, manner: Manner, facts: &Facts) -> Spelled {
    let job = &facts.job;
    edits.extend(step.changes[1..].iter().filter_map(|&change| follow(change, &manner, job)));
    let mut unknown: Vec<Text> = edits.iter().filter_map(|edit| edit.value.in_words()).collect();
    unknown.dedup();
    unknown.into_iter().for_each(|words| step.remark(Some(words)));
    let ran_with =
        if let Change::Set(key, _) = step.changes[0] { job.settings.number(key) } else { None };
    let differs = |&(_, value): &(&str, &str)| {
        value.parse::<f64>().is_ok_and(|value| ran_with.is_some_and(|ran| ran != value))
    };
    let stale = manner.in_file(&edits[0].name).filter(differs).map(|(file, value)| {
        tr!(
            "{file} has {value} now, which is not what ran",
            "{file} 里现在是 {value}，与这次运行的不同"
        )
    });
    let mut spelled = manner.apply(edits, facts, Shell::of(facts));
    spelled.revision.take_if(|_| stale.is_some());
    step.remark(stale);
    spelled
}

fn value_of(change: Change) -> Literal {
    if let Change::Set(_, to) = change { to.into() } else { Literal::Half }
}

/// How a row is advised to a job that shows nothing of itself.
pub(crate) fn example(tool: &'static Tool, row: &'static Row) -> Option<String> {
    let lever = Lever {
        tool,
        row,
        voice: tool,
        is_shown_off: false,
        given: None,
        needs: row.needs.to_vec(),
    };
    match row.words {
        Words::Code(template) => Some(snippet(template, row.change, &lever, Shell::Posix).code),
        Words::Name(..) if row.is_written(tool) => {
            let syntax = row.syntax.unwrap_or(tool.syntax());
            Some(write::write(&edit::example(&lever), syntax, Shell::Posix))
        }
        _ => None,
    }
}

/// A setting is changed by its own option, or by any other that the tool has for the fix.
fn way<'a>(step: &Step, lead: Change, job: &'a Job) -> Way<'a> {
    let own = || job.way_to(&[lead]);
    if !matches!(lead, Change::Set(..)) {
        return own();
    }
    match job.way_to(&[lead, Change::For(step.fix)]) {
        Way::Open(Lever { row: Row { words: Words::Name(_, Takes::Half), .. }, .. })
            if step.direction == Some(Direction::Up) =>
        {
            own()
        }
        way => way,
    }
}

/// A number under the name that the log shows, unless a tool has a better one.
fn typed(change: Change, way: Way<'_>, job: &Job) -> Option<(Edit, Option<Syntax>)> {
    let Change::Set(key, to) = change else { return None };
    let (name, syntax) = (job.settings.typed_name(key)?, job.settings.get(key)?.syntax);
    job.settings.number(key)?;
    let is_better = |lever: &Lever| {
        let is_guarded = job.is_application || lever.tool.has(Trait::ReservesShare);
        let is_same = lever.given.as_ref().is_some_and(|given| given.name == name);
        let is_python = matches!(
            lever.row.syntax.unwrap_or(lever.voice.syntax()),
            Syntax::Call(_) | Syntax::Form(..) | Syntax::Python
        );
        match lever.row.makes(change) {
            false => job.is_application || !lever.row.when.is_empty(),
            true if job.has(Trait::PrintsOtherNames) => true,
            // A script hands its own options on to the library that it calls.
            true if is_same => is_guarded || !is_python || syntax.is_none(),
            true => is_guarded && !name.starts_with('-'),
        }
    };
    let gives_way = matches!(way, Way::Open(lever) if is_better(lever));
    (!gives_way).then(|| (Edit::new(name, to.into()), syntax))
}

/// Makes a step say what its option does, where that is not the change that was worded.
fn adopt(step: &mut Step, lever @ Lever { row, tool, .. }: &Lever, job: &Job) {
    let lead = step.changes[0];
    if !row.makes(lead) && matches!(lead, Change::Set(_, To::Number(_) | To::Half)) {
        step.changes.truncate(1);
        step.action = super::remedy(step.fix).page.action.into();
    }
    if let Some(action) = row.action {
        step.action = action.into();
    }
    step.cost = row.cost.unwrap_or(step.cost);
    let is_assumed = lever.given.is_none()
        && step.count.is_none()
        && match (row.words, lead) {
            (Words::Name(_, Takes::Half | Takes::Double), _) => true,
            (Words::Name(_, Takes::Number), Change::Set(key, _)) => job.settings.get(key).is_none(),
            _ => false,
        };
    let (title, default) = (
        tool.title,
        row.default
            .filter(|_| is_assumed && lever.number().is_some_and(|now| now > 0.0 && now != 1.0)),
    );
    step.remark(default.map(|value| {
        tr!(
            "{value} is {title}'s default, and the log shows no other",
            "{value} 是 {title} 的默认值，日志里没有别的值"
        )
    }));
    let is_guess = is_assumed
        && lever.number().is_none()
        && row.on.is_some()
        && !matches!(lead, Change::Set(_, To::Number(_)));
    step.remark(is_guess.then(|| {
        tr!("the log shows no value, so this is a first try", "日志里没有当前值，可以先试这个")
    }));
    step.remark(row.note.map(Text::from));
}

/// A further change, if it can be written beside the first.
fn follow(change: Change, manner: &Manner, job: &Job) -> Option<Edit> {
    let (key, to) = match change {
        Change::Env(name, to) => return Some(Edit::new(name, to.into())),
        Change::Set(key, to) => (key, to),
        _ => return None,
    };
    let fits = |lever: &&Lever| {
        manner.voice.is_none_or(|voice| voice == lever.voice)
            && lever.row.syntax.is_none_or(|own| own == manner.syntax)
    };
    let catalogued = job.lever(change).filter(fits).and_then(|lever| lever.row.name());
    let typed = job.settings.typed_name(key);
    let name = match manner.voice {
        Some(_) => catalogued
            .or(typed.filter(|_| !job.is_application && !matches!(manner.syntax, Syntax::Call(_)))),
        None => typed.or(catalogued),
    };
    // The user's own spelling of the same name.
    let name =
        typed.filter(|typed| name.is_some_and(|name| edit::is_same_name(typed, name))).or(name)?;
    Some(Edit::new(name, to.into()))
}

/// For a script that shows no option of its own.
fn what_to_look_for(lead: Change, fix: Fix, Facts { failure, job, .. }: &Facts) -> Option<Text> {
    let has_script = !job.is_application && job.role != Role::Serves && failure.in_model_memory;
    let script = job.tools.last().filter(|_| has_script)?;
    let is_for = |row: &&Row| match lead {
        // The advice names this very setting, since its value is known.
        Change::Set(key, _) if job.settings.count(key).is_some() => row.makes(lead),
        Change::Set(..) | Change::For(_) => super::remedy(fix).is_made_by(fix, row),
        form => row.makes(form),
    };
    let mut rows: Vec<&Row> =
        script.options.iter().filter(is_for).filter(|row| row.when.is_empty()).collect();
    rows.dedup_by_key(|row| row.change);
    let names = rows.into_iter().filter_map(Row::name).filter(|name| !name.starts_with('-'));
    let names: Vec<&str> = names.collect();
    let names = Some(names.join(", ")).filter(|names| !names.is_empty())?;
    Some(tr!("look in the script for an option like {names}", "在脚本里找找类似 {names} 的选项"))
}

fn in_effect(Lever { row, given, tool, .. }: &Lever) -> Text {
    let (name, title) = (row.name().unwrap_or_default(), tool.title);
    match given {
        Some(_) if tool.layer != Layer::Script => tr!("{name} is set already", "已经设置了 {name}"),
        Some(_) => tr!("it is already in use", "已经在使用"),
        None => tr!("{title} does that by default", "{title} 默认已经这样做了"),
    }
}

fn snippet(
    template: &str,
    change: Change,
    Lever { row, tool, .. }: &Lever,
    shell: Shell,
) -> Spelled {
    let code = template.replace("{}", value_of(change).bare());
    let code = match code.split_once('=').filter(|_| row.syntax == Some(Syntax::Variable)) {
        Some((name, value)) => shell.set(name, value),
        None => code,
    };
    Spelled {
        fit: if matches!(tool.layer, Layer::Framework | Layer::Script) {
            Fit::Pattern
        } else {
            Fit::Own
        },
        place: row.goes_in.map(|place| (place.to_owned(), None)),
        ..plain(code)
    }
}

fn plain(code: String) -> Spelled {
    Spelled { code, ..Spelled::default() }
}
