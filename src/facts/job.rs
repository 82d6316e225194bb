//! The job that failed: what it is for, what it runs on, and how far it came.

use super::draft::Draft;
use super::settings::Settings;
use super::{Source, toolbox};
use crate::parse::{self, Step};
use crate::tools::{Change, Row, To, Tool, Trait};
use crate::vocab::{Cite, Clue, Key, Phase, Role, Setting};

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) role: Role,
    /// Outermost first.
    pub(crate) tools: Vec<&'static Tool>,
    /// The libraries and applications that are on the stack or named in the log.
    pub(crate) libraries: Vec<&'static str>,
    /// The rows of its tools that can be advised, outermost first.
    pub(crate) options: Vec<(&'static Tool, &'static Row)>,
    pub(crate) versions: Vec<(&'static str, String)>,
    pub(crate) settings: Settings,
    /// The setting that sizes the batch that failed, and its value.
    pub(crate) batch_key: Key,
    pub(crate) batch: Option<u64>,
    /// How many devices it has, as far as anything shows.
    pub(crate) devices: u64,
    /// Whether the weights themselves are split across devices.
    pub(crate) is_sharded: bool,
    /// The last step that it logged before it failed.
    pub(crate) progress: Option<Progress>,
    /// Steps that it is known to have finished. An epoch counts as many.
    pub(crate) steps_done: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub(crate) step: Step,
    pub(crate) cite: Cite,
    /// The step was of the very work that failed.
    is_same_work: bool,
}

impl Job {
    pub(super) fn settle(
        draft: &Draft,
        sources: &[Source],
        gpus: usize,
        supplied: &[Setting],
    ) -> Self {
        let (Draft { failure, clues, .. }, source) = (draft, &sources[draft.own]);
        let (tools, libraries) = toolbox::in_use(draft, sources);
        let settings = Settings::resolve(draft, sources, &tools, supplied);
        let role = role(draft, &tools, &settings);
        let options = toolbox::options(draft, sources, &tools, role);

        let has_own = settings.get(Key::EvalBatch).is_some()
            || options.iter().any(|(_, row)| row.change == Change::Set(Key::EvalBatch, To::Any));
        let evaluates = failure.in_phase(&[Phase::Eval, Phase::Generate]);
        let batch_key = if evaluates && has_own { Key::EvalBatch } else { Key::Batch };
        let highest =
            failure.devices.last().copied().max(failure.ranks.last().map(|&rank| rank.into()));
        let shown = highest.unwrap_or(0).saturating_add(1).max(gpus as u64);
        let progress = progress(draft, source);
        let steps_done = progress.as_ref().map_or(0, |Progress { step, .. }| {
            if step.is_epoch {
                step.count.saturating_sub(1).saturating_mul(100)
            } else {
                step.count
            }
        });
        Self {
            role,
            tools,
            libraries,
            options,
            versions: parse::versions(draft.docs(sources)),
            batch_key,
            batch: settings.count(batch_key),
            devices: settings.count(Key::Devices).filter(|&count| count > 0).unwrap_or(shown),
            is_sharded: settings.is_on(Key::Sharded)
                || settings.count(Key::ZeroStage) == Some(3)
                || clues.has(Clue::UnderSharding),
            settings,
            progress,
            steps_done,
        }
    }

    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.tools.iter().any(|tool| tool.has(wanted))
    }

    /// Whether a setting is on, by the log or by one of the job's tools.
    pub(crate) fn uses(&self, key: Key) -> bool {
        self.settings.is_on(key) || self.tools.iter().any(|tool| tool.turns_on.contains(&key))
    }

    /// The outermost tool's way to make a change.
    pub(crate) fn way_to(&self, change: Change) -> Option<(&'static Tool, &'static Row)> {
        self.options.iter().copied().find(|(_, row)| row.makes(change))
    }

    /// The last step, if the job had run `steps` of the very work that failed.
    pub(crate) fn ran_for(&self, steps: u64) -> Option<&Progress> {
        self.progress.as_ref().filter(|progress| progress.is_same_work && self.steps_done >= steps)
    }
}

fn role(Draft { failure, clues, .. }: &Draft, tools: &[&Tool], settings: &Settings) -> Role {
    let has = |role| tools.iter().any(|tool| tool.role == role);
    let reporter = tools.iter().find(|tool| tool.reports == Some(failure.framework));
    // Strongest first.
    let signs = [
        (failure.in_phase(&[Phase::Backward, Phase::Optimizer]), Role::Trains),
        (has(Role::Infers) || failure.in_phase(&[Phase::Eval, Phase::Generate]), Role::Infers),
        (has(Role::Trains) || clues.has(Clue::UnderTraining), Role::Trains),
        (settings.get(Key::Accumulation).is_some(), Role::Trains),
        (clues.has(Clue::UnderInferenceScript), Role::Infers),
        (clues.has(Clue::SaysTraining), Role::Trains),
        (clues.has(Clue::SaysInference), Role::Infers),
    ];
    let shown = signs.iter().find(|(holds, _)| *holds).map_or(Role::Unknown, |&(_, role)| role);
    match reporter {
        Some(tool) if tool.has(Trait::AlsoTrains) && shown == Role::Trains => shown,
        Some(tool) if matches!(tool.role, Role::Serves | Role::Computes) => tool.role,
        _ if has(Role::Serves) && shown != Role::Trains => Role::Serves,
        _ => shown,
    }
}

fn progress(Draft { failure, clues, run, at, .. }: &Draft, source: &Source) -> Option<Progress> {
    let &step = source.seen.steps.iter().rfind(|step| (run.start..*at).contains(&step.at))?;
    let cite = source.doc.cite(step.at);
    let left_training = failure.in_phase(&[Phase::Eval, Phase::Generate, Phase::Save])
        && cite.quote.contains("loss")
        || failure.in_phase(&[Phase::Eval, Phase::Save]) && clues.has(Clue::UnderTraining);
    Some(Progress { step, cite, is_same_work: !step.is_last && !left_training })
}
