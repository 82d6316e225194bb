//! Divides a log into the runs that were appended to it.

use std::sync::LazyLock;

use super::{Failure, Step, recovery, standing};
use crate::read::{Doc, Line, Span};
use crate::tools::TOOLS;

/// How much of a line is looked at for a prompt and a command.
const OPENING: usize = 200;

/// Programs that start a job without showing which.
const SHELLS: &[&str] = &["bash", "sh", "make", "sbatch"];

pub(super) const TRIGGERS: &[&str] = &["$ ", "Namespace("];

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

    pub(super) fn launch_after(&self, at: usize) -> Option<usize> {
        self.launches.get(self.launches.partition_point(|&start| start <= at)).copied()
    }
}

pub(super) fn has_launch(doc: &Doc, span: Span) -> bool {
    launches(doc, doc.lines().get(doc.row(span.start) + 1..doc.row(span.end)).unwrap_or_default())
        .next()
        .is_some()
}

fn launches(doc: &Doc, lines: &[Line]) -> impl Iterator<Item = usize> {
    static PROGRAMS: LazyLock<Vec<&str>> =
        LazyLock::new(|| TOOLS.iter().flat_map(|tool| tool.commands).copied().collect());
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
        (is_known || is_script || command.starts_with("Namespace("))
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
    let rest = prompted.unwrap_or(text).trim_start();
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
    if text.strip_prefix("PS ").unwrap_or(text).get(1..3) == Some(":\\") {
        return Some(text.split_once('>')?.1);
    }
    let after_folder = || Some(text.strip_prefix('➜')?.trim_start().split_once(' ')?.1);
    text.strip_prefix('❯').or(text.strip_prefix("##[group]Run ")).or_else(after_folder)
}

/// `python x.py` of `CUDA_VISIBLE_DEVICES=0 nohup /venv/bin/python x.py`.
fn without_variables(mut command: &str) -> &str {
    while let Some((word, rest)) = command.split_once(' ') {
        if word.split_once('=').is_none_or(|(name, _)| name.contains(char::is_lowercase))
            && !WRAPPERS.contains(&word)
        {
            return &command[word.rfind('/').map_or(0, |slash| slash + 1)..];
        }
        command = rest.trim_start();
    }
    command.rsplit('/').next().unwrap_or(command)
}
