//! The job that failed: what it is for, what it runs on, and how far it came.

use std::sync::Arc;

use super::draft::Draft;
use super::reach::Scene;
use super::settings::Settings;
use super::toolbox::{self, Toolbox};
use super::{Lever, Source, Way, lever, probe, purpose};
use crate::parse::{self, Command, Config, Step};
use crate::tools::{Change, Layer, NODES, Row, Syntax, Tool, Trait, UNFOLLOWED, any};
use crate::vocab::{Cite, Clue, Fix, Key, Kind, Options, Phase, Role, Subject, switch};

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub(crate) role: Role,
    pub(crate) subject: Subject,
    /// Outermost first.
    pub(crate) tools: Vec<&'static Tool>,
    /// The libraries and applications that are on the stack or named in the log.
    pub(crate) libraries: Vec<&'static str>,
    /// The tool that the user runs, and its version.
    pub(crate) owner: Option<(&'static Tool, Option<String>)>,
    /// Its user has an application's options, and no code to change.
    pub(crate) is_application: bool,
    /// The options that its user can change, outermost first.
    pub(crate) levers: Vec<Lever>,
    /// The switches that are on, by the log, by a tool or by default.
    in_use: Vec<Key>,
    /// Those that its tools have as they are now.
    traits: Vec<Trait>,
    /// Nothing shows what it is for, and `role` is a guess.
    pub(crate) is_role_assumed: bool,
    pub(crate) names_language_model: bool,
    /// If its weights are quantized, it is to 8 bits.
    pub(crate) is_eight_bit: bool,
    /// The calls and forms of its tools that the log shows.
    pub(crate) calls: Vec<Syntax>,
    pub(crate) command: Option<Command>,
    pub(crate) configs: Vec<Arc<Config>>,
    pub(crate) versions: Vec<(&'static str, String)>,
    pub(crate) settings: Settings,
    /// Its model, as the probe found it.
    pub(crate) probed: Option<probe::Model>,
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
        supplied: &Options,
    ) -> Self {
        let (Draft { failure, clues, .. }, source) = (draft, &sources[draft.own]);
        let command = match &supplied.command[..] {
            [] => source.seen.runs.command_before(&source.doc, draft.at, failure.script()),
            arguments => Some(Command::of_arguments(arguments)),
        };
        let Toolbox { tools, shown, libraries } = toolbox::in_use(draft, sources, command.as_ref());
        let settings = Settings::resolve(draft, sources, &tools, &supplied.settings);
        let subject = purpose::subject(draft, &tools, &settings);
        let shown_role = purpose::role(draft, &shown, &settings, subject, command.as_ref());
        let role = match shown_role {
            Role::Unknown if failure.is(Kind::Foreseen) && settings.get(Key::Context).is_some() => {
                Role::Serves
            }
            Role::Unknown
                if failure.is(Kind::Foreseen)
                    && settings.get(Key::SeqLen).or(settings.get(Key::Batch)).is_some() =>
            {
                Role::Trains
            }
            role => role,
        };
        let highest =
            failure.devices.last().copied().max(failure.ranks.last().map(|&rank| rank.into()));
        let shown = highest.unwrap_or(0).saturating_add(1).max(gpus as u64);
        let devices = settings.count(Key::Devices).filter(|&count| count > 0).unwrap_or(shown);
        let scene = Scene::new(draft, sources, &tools, &settings, role, devices, command.as_ref());
        let application = scene.application(command.as_ref());
        let levers = scene.levers(application);
        let owner = application.or_else(|| {
            tools
                .iter()
                .copied()
                .find(|tool| matches!(tool.layer, Layer::Library | Layer::Framework))
        });

        let has_own = settings.get(Key::EvalBatch).is_some()
            || levers.iter().any(|lever| {
                // With no default of its own, it follows the training's.
                lever.row.change == any(Key::EvalBatch)
                    && (lever.row.default.is_some() || settings.count(Key::Batch) != Some(1))
            });
        let evaluates = failure.in_phase(&[Phase::Eval, Phase::Generate]);
        let batch_key = if evaluates && has_own { Key::EvalBatch } else { Key::Batch };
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
            subject,
            libraries,
            owner: owner.map(|tool| (tool, parse::stated_version(draft.docs(sources), tool))),
            is_application: application.is_some(),
            levers,

            traits: scene.traits(),
            is_role_assumed: shown_role != role,
            names_language_model: scene.names_model,
            is_eight_bit: scene.is_eight_bit() || settings.is_named_eight_bit(),

            calls: scene.calls(),
            in_use: scene.in_use,
            command,
            configs: sources.iter().filter_map(|source| source.config.clone()).collect(),
            tools,
            versions: parse::versions(draft.docs(sources)),
            batch_key,
            batch: settings.count(batch_key),
            devices,
            is_sharded: settings.is_on(Key::Sharded)
                || settings.count(Key::ZeroStage) == Some(3)
                || clues.has(Clue::UnderSharding),
            settings,
            probed: draft.probe.as_ref().and_then(|probe| probe.model.clone()),
            progress,
            steps_done,
        }
    }

    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.tools.iter().any(|tool| tool.has(wanted)) || self.traits.contains(&wanted)
    }

    /// Whether a setting is on: by the log, by one of the job's tools, or by default.
    pub(crate) fn uses(&self, key: Key) -> bool {
        self.in_use.contains(&key)
    }

    /// A setting's value by the log, or else by the default of the outermost tool that has it.
    pub(crate) fn number(&self, key: Key) -> Option<f64> {
        let by_default = || self.lever(any(key))?.number();
        self.settings.number(key).or_else(|| by_default().filter(|&number| number > 0.0))
    }

    pub(crate) fn count(&self, key: Key) -> Option<u64> {
        self.number(key).filter(|number| number.fract() == 0.0).map(|number| number as u64)
    }

    /// An option that is on or above 1, and that no budget follows.
    pub(crate) fn unfollowed(&self) -> Option<&'static str> {
        // A count that the caller supplied is of all devices.
        let is_supplied =
            self.settings.get(Key::Devices).is_some() && self.settings.cite(Key::Devices).is_none();
        let nodes = NODES.iter().filter(|_| self.is_divided() && !is_supplied);
        let listed = UNFOLLOWED.iter().chain(nodes).copied().find(|name| {
            self.given(name).is_some_and(|value| value != "1" && switch(value) != Some(false))
        });
        let tokens =
            self.lever(Change::For(Fix::ReduceBatch)).filter(|_| self.has(Trait::BatchesByTokens));
        listed.or(tokens.and_then(|lever| lever.row.name()))
    }

    /// An option's value in the command or a configuration file. A flag may have none.
    fn given(&self, name: &str) -> Option<&str> {
        let typed = self.command.as_ref().and_then(|command| {
            let mut words =
                command.words[command.find(name)?..].iter().map(|word| word.text.as_str());
            Some(
                words
                    .next()?
                    .split_once('=')
                    .map(|(_, value)| value)
                    .or(words.next())
                    .unwrap_or_default(),
            )
        });
        typed.or_else(|| {
            self.configs.iter().find_map(|config| Some(config.entry(name)?.value.as_str()))
        })
    }

    /// A command, a file or the probe shows all that was changed, and a bare traceback very little.
    pub(crate) fn shows_its_options(&self) -> bool {
        self.command.is_some() || !self.configs.is_empty() || self.probed.is_some()
    }

    /// Whether its devices share the model or its state.
    pub(crate) fn is_divided(&self) -> bool {
        self.is_sharded
            || self.has(Trait::RunsZero)
            || self.settings.count(Key::ZeroStage) > Some(0)
    }

    /// How many contexts its cache holds, where each request that runs at once has its own.
    pub(crate) fn slots(&self) -> u64 {
        self.settings
            .count(Key::Concurrency)
            .filter(|_| self.has(Trait::CacheForEachRequest))
            .unwrap_or(1)
            .max(1)
    }

    /// Whether an engine's chunked prefill is off, which it writes as a size below zero.
    pub(crate) fn reads_prompts_whole(&self) -> bool {
        self.lever(any(Key::PrefillTokens)).and_then(Lever::number).is_some_and(|size| size < 0.0)
    }

    /// The first option that is left for one of `changes`, in the outermost tool that has any.
    pub(crate) fn way_to(&self, changes: &[Change]) -> Way<'_> {
        self.way_among(changes, |_| true)
    }

    /// The same, of the options that suit.
    pub(crate) fn way_among(&self, changes: &[Change], suits: impl Fn(&Row) -> bool) -> Way<'_> {
        lever::way_to(
            changes,
            self.levers.iter().filter(|lever| suits(lever.row)),
            self.is_application,
        )
    }

    pub(crate) fn lever(&self, change: Change) -> Option<&Lever> {
        if let Way::Open(lever) = self.way_to(&[change]) { Some(lever) } else { None }
    }

    /// The last step, if the job had run `steps` of the very work that failed.
    pub(crate) fn ran_for(&self, steps: u64) -> Option<&Progress> {
        self.progress.as_ref().filter(|progress| progress.is_same_work && self.steps_done >= steps)
    }
}

fn progress(
    Draft { failure, clues, run, at, probe, .. }: &Draft,
    source: &Source,
) -> Option<Progress> {
    let steps = &source.seen.steps;
    // A bar is drawn once more as the program ends, and a log's tail may hold only that.
    let is_closing =
        |step: &&Step| step.at >= *at && source.doc.row(step.at) <= source.doc.row(*at) + 2;
    let logged = steps
        .iter()
        .rfind(|step| (run.start..*at).contains(&step.at))
        .or_else(|| steps.iter().find(is_closing))
        .map(|&step| (step, source.doc.cite(step.at)));
    let (step, cite) = probe.as_ref().and_then(|probe| probe.last_step(*at)).or(logged)?;
    let left_training = failure.in_phase(&[Phase::Eval, Phase::Generate, Phase::Save])
        && cite.quote.contains("loss")
        || failure.in_phase(&[Phase::Eval, Phase::Save]) && clues.has(Clue::UnderTraining);
    Some(Progress { step, cite, is_same_work: !step.is_last && !left_training })
}
