//! Takes the runs of one job to a comparison.

use super::{Job, MAX_NOTES, diagnose};
use crate::facts::{self, Findings, Run};
use crate::read::Log;
use crate::report::{Comparison, Private, Report};
use crate::vocab::{Options, Outcome, Text, tr};

/// Each failed run is kept until all are known.
const MAX_RUNS: usize = 200;
const MAX_INCIDENTS: usize = 5;

/// The logs of one job at different settings, one log for each run.
#[derive(Debug)]
pub struct Sweep {
    options: Options,
    /// Each with its report, if it ran out of memory.
    runs: Vec<(Run, Option<Report>)>,
    notes: Vec<Text>,
    left_out: usize,
    has_unreadable_input: bool,
}

impl Sweep {
    /// A sweep of no runs yet. The options hold for each.
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            runs: Vec::new(),
            notes: Vec::new(),
            left_out: 0,
            has_unreadable_input: false,
        }
    }

    /// Adds a run. A configuration file or a script is none, and is left out with a note.
    pub fn add(&mut self, log: Log) {
        if self.runs.len() == MAX_RUNS {
            self.left_out += 1;
            return;
        }
        let file = log.name.clone().unwrap_or_else(|| "-".to_owned());
        let mut job = Job::new();
        job.add(log);
        let (private, sources) = (Private::of(job.shelf.docs()), job.sources());
        self.has_unreadable_input |= job.has_unreadable_input;
        self.notes.append(&mut job.notes);
        match &sources[..] {
            [source] if source.config.is_none() && !file.ends_with(".py") => {
                let (mut found, _) = facts::gather(&sources, &self.options);
                found.truncate(MAX_INCIDENTS);
                let run = match found.first() {
                    Some(root) => Run::new(file, source, root, true),
                    None => Run::new(file, source, &facts::at_end(source, &self.options), false),
                };
                let report = (run.outcome == Outcome::Oom)
                    .then(|| job.into_report(found.into_iter().map(diagnose).collect(), private));
                self.runs.push((run, report));
            }
            _ => self.notes.push(tr!(
                "{file} is no run's log, and was left out",
                "{file} 不是运行日志，已略过"
            )),
        }
        self.notes.truncate(MAX_NOTES);
    }

    /// What the runs show together.
    pub fn compare(self) -> Comparison {
        let Self { runs, mut notes, left_out, has_unreadable_input, .. } = self;
        let (runs, mut reports): (Vec<Run>, Vec<Option<Report>>) = runs.into_iter().unzip();
        let findings = Findings::of(&runs);
        let nearest = findings.nearest.and_then(|nth| reports.swap_remove(nth));
        let mut report = nearest.unwrap_or_else(|| Job::new().diagnose(&Options::default()));
        if let Some(root) = report.incidents.first_mut() {
            *root = diagnose(facts::Facts { runs: findings.others.clone(), ..root.facts.clone() });
        }
        notes.extend((left_out > 0).then(|| {
            tr!(
                "{left_out} runs beyond the first {MAX_RUNS} are left out",
                "前 {MAX_RUNS} 次之后的 {left_out} 次运行未计入"
            )
        }));
        Comparison { runs, findings, report: Report { notes, has_unreadable_input, ..report } }
    }
}
