//! Divides a log into the runs that were appended to it.

use std::sync::LazyLock;

use super::{Command, Failure, Step, recovery, standing};
use crate::read::{Doc, Line, Span};
use crate::tools;

/// How much of a line is looked at for a prompt and a command.
const OPENING: usize = 200;

/// Programs that start a job without showing which.
const SHELLS: &[&str] = &["bash", "sh", "make", "sbatch"];

/// How a script's dump of its arguments opens.
const DUMP: &str = "Namespace(";

pub(super) const TRIGGERS: &[&str] = &["$ ", DUMP];

/// A longer command is not printed again.
const MAX_COMMAND: usize = 8 * 1024;

/// How a front end announces the command that it runs.
const ECHOES: &[&str] = &["Executing command:", "Running command:", "Command:"];

/// What may stand before a command, and leaves it the same.
const WRAPPERS: &[&str] =
    &["nohup", "time", "srun", "sudo", "env", "whyoom", "uv", "poetry", "run", "--"];

#[derive(Debug)]
pub(crate) struct Runs {
    /// Where each command that starts a job was echoed.
    launches: Vec<usize>,
    /// Where each run after the first starts.
    starts: Vec<usize>,
    end: usize,
}

impl Runs {
    pub(super) fn find(doc: &Doc, steps: &[Step], failures: &[Failure]) -> Self {
        let launches: Vec<usize> = launches(doc, doc.lines()).collect();
        let restart = |pair: &[usize]| {
            let between = pair[0]..pair[1];
            let failed = failures
                .iter()
                .rev()
                .map(|failure| failure.span.start)
                .find(|at| between.contains(at));
            let stepped = steps[..steps.partition_point(|step| step.at < between.end)]
                .last()
                .map(|step| step.at);
            let finished =
                doc.find_any(recovery::FINISHED, between.clone()).map(|words| words.start);
            let worked =
                failed.max(finished).max(stepped.filter(|&at| at > doc.line_at(pair[0]).span.end));
            // What is typed once a job has ended, such as `cat config.yaml`, leads up to the next.
            let lines = &doc.lines()[doc.row(worked.unwrap_or(pair[0])) + 1..=doc.row(pair[1])];
            let typed = lines.iter().find(|line| command(doc, line).0).map(|line| line.span.start);
            // A launcher echoes the command that it starts, with no prompt and no work before it.
            typed.or(worked.map(|_| pair[1]))
        };
        let starts = launches.windows(2).filter_map(restart).collect();
        Self { launches, starts, end: doc.text().len() }
    }

    /// The run that holds `at`.
    pub(crate) fn around(&self, at: usize) -> Span {
        let (earlier, later) =
            self.starts.split_at(self.starts.partition_point(|&start| start <= at));
        earlier.last().copied().unwrap_or(0)..later.first().copied().unwrap_or(self.end)
    }

    /// What stands before any job was started.
    pub(crate) fn preamble(&self) -> Span {
        0..self.launches.first().copied().unwrap_or(0)
    }

    pub(crate) fn launch_before(&self, at: usize) -> Option<usize> {
        self.launches[..self.launches.partition_point(|&start| start <= at)].last().copied()
    }

    /// The command that started the run that holds `at`, and that ran `script` if one is known.
    pub(crate) fn command_before(
        &self,
        doc: &Doc,
        at: usize,
        script: Option<&str>,
    ) -> Option<Command> {
        let run = self.around(at);
        let own = self.launches.iter().filter(|start| (run.start..=at).contains(start));
        // A launcher echoes the command that it starts, and the user typed the first.
        own.filter_map(|&start| typed_at(doc, doc.line_at(start)))
            .find(|command| command.script().zip(script).is_none_or(|(own, traced)| own == traced))
    }

    pub(super) fn launch_after(&self, at: usize) -> Option<usize> {
        self.launches.get(self.launches.partition_point(|&start| start <= at)).copied()
    }
}

fn typed_at(doc: &Doc, line: &Line) -> Option<Command> {
    let opening = doc.slice(line.span.start..line.span.end.min(line.span.start + OPENING));
    let typed = Some(command(doc, line).1).filter(|typed| !typed.starts_with(DUMP))?;
    let start = line.span.start + opening.len() - typed.len();
    let text = doc.slice(start..start + MAX_COMMAND);
    let is_for_windows = after_windows_prompt(opening).is_some();
    // There a backslash parts folders, and continues no line.
    let text = match is_for_windows {
        true => text.split_inclusive('\n').next()?.replace('\\', r"\\"),
        false => text.to_owned(),
    };
    let (command, end) = Command::at(&text, 0);
    let lines =
        &doc.lines()[doc.row(start)..=doc.row(start + if is_for_windows { 0 } else { end })];
    let is_damaged = end == text.len()
        || lines[1..].iter().any(|line| line.follows_gap)
// A blank line ends a command even after a backslash, and a `Doc` keeps none.
|| lines.windows(2).any(|pair| pair[1].number > pair[0].number + 1)
        || lines.iter().any(|line| doc.had_markup(line))
        || is_for_windows && text.trim_end().ends_with(['^', '`']);
    Some(Command { is_whole: command.is_whole && !is_damaged, is_for_windows, ..command })
}

pub(super) fn has_launch(doc: &Doc, span: Span) -> bool {
    launches(doc, doc.lines().get(doc.row(span.start) + 1..doc.row(span.end)).unwrap_or_default())
        .next()
        .is_some()
}

fn launches(doc: &Doc, lines: &[Line]) -> impl Iterator<Item = usize> {
    static PROGRAMS: LazyLock<Vec<&str>> = LazyLock::new(|| tools::commands().collect());
    let is_launch = |line: &&Line| {
        let (is_typed, command) = command(doc, line);
        let command = without_variables(command);
        let program = command.split(' ').next().unwrap_or_default();
        let is_known = PROGRAMS.iter().any(|program| command.starts_with(program))
            && command.contains(['.', '-']);
        let is_script = is_typed
            && (SHELLS.contains(&program)
                || [".sh", ".py", "-cli"].iter().any(|end| program.ends_with(end)));
        // A script's dump of its arguments is the first thing that it prints.
        (is_known || is_script || command.starts_with(DUMP))
            && !standing::is_comment(doc, line.span.start)
    };
    lines.iter().filter(is_launch).map(|line| line.span.start)
}

/// Whether a line opens with a prompt or a shell's trace, and what follows that.
fn command<'a>(doc: &'a Doc, line: &Line) -> (bool, &'a str) {
    let text = doc.slice(line.span.start..line.span.end.min(line.span.start + OPENING));
    let is_prompt = |(before, _): &(&str, &str)| {
        before.split_whitespace().count() <= 3
            && before.rsplit(' ').next().is_none_or(|word| word.parse::<f64>().is_err())
    };
    let prompted = memchr::memchr3_iter(b'$', b'#', b'%', text.as_bytes())
        .filter_map(|at| Some((&text[..at], text[at + 1..].strip_prefix(' ')?)))
        .find(is_prompt);
    let prompted = prompted.map(|(_, command)| command).or_else(|| after_other_prompt(text));
    let echoed = || ECHOES.iter().find_map(|words| text.strip_prefix(words));
    let rest = prompted.or_else(echoed).unwrap_or(text).trim_start();
    let typed = rest.trim_start_matches(['+', '!', ' ']);
    (
        prompted.is_some() && !standing::is_comment(doc, line.span.start)
            || rest.starts_with("+ ")
            || rest.starts_with('!'),
        typed,
    )
}

/// Windows', the arrows of themed shells, and the heading of a step in GitHub Actions.
fn after_other_prompt(text: &str) -> Option<&str> {
    let after_folder = || Some(text.strip_prefix('➜')?.trim_start().split_once(' ')?.1);
    after_windows_prompt(text)
        .or(text.strip_prefix('❯'))
        .or(text.strip_prefix("##[group]Run "))
        .or_else(after_folder)
}

fn after_windows_prompt(text: &str) -> Option<&str> {
    // An environment's name may stand first.
    let text =
        text.strip_prefix('(').and_then(|named| Some(named.split_once(") ")?.1)).unwrap_or(text);
    let has_drive = text.strip_prefix("PS ").unwrap_or(text).get(1..3) == Some(":\\");
    Some(text.split_once('>').filter(|_| has_drive)?.1)
}

/// `python x.py` of `CUDA_VISIBLE_DEVICES=0 nohup /venv/bin/python x.py`.
fn without_variables(mut command: &str) -> &str {
    while let Some((word, rest)) = command.split_once(' ') {
        let value = word.split_once('=').filter(|(name, _)| !name.contains(char::is_lowercase));
        if value.is_none() && !WRAPPERS.contains(&word) {
            return &command[word.rfind('/').map_or(0, |slash| slash + 1)..];
        }
        let open = value.and_then(|(_, value)| {
            ['"', '\''].into_iter().find(|&quote| value.matches(quote).count() == 1)
        });
        command = open
            .and_then(|quote| rest.split_once(quote))
            .map_or(rest, |(_, after)| after)
            .trim_start();
    }
    command.rsplit('/').next().unwrap_or(command)
}
