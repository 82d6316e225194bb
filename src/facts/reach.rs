//! Which of its tools' options a job's user can change.

use std::cell::LazyCell;

use super::Source;
use super::draft::Draft;
use super::lever::{Given, Lever};
use super::settings::Settings;
use crate::parse::{self, Command, Stack, Written};
use crate::read::squeezed;
use crate::tools::{self, Layer, Row, Syntax, TOOLS, Takes, Tool, Trait, When, Words, any};
use crate::vocab::{Clue, Key, Kind, Phase, Role, Version, switch};

/// What decides whether a row is advised.
pub(super) struct Scene<'a> {
    draft: &'a Draft,
    sources: &'a [Source],
    stack: Stack<'a>,
    /// Outermost first.
    tools: &'a [&'static Tool],
    /// The earliest and the latest release that each of those can be.
    releases: Vec<[Option<Version>; 2]>,
    role: Role,
    devices: u64,
    /// Its command starts a Python script.
    runs_script: bool,
    pub(super) names_model: bool,
    /// The switches that are on: by the log, by one of the tools, or by the outermost one's default.
    pub(super) in_use: Vec<Key>,
    /// The switches that the log shows to be off.
    shown_off: Vec<Key>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        draft: &'a Draft,
        sources: &'a [Source],
        tools: &'a [&'static Tool],
        settings: &Settings,
        role: Role,
        devices: u64,
        command: Option<&Command>,
    ) -> Self {
        let is_on = |&key: &Key| {
            settings.is_on(key) || tools.iter().any(|tool| tool.turns_on.contains(&key))
        };
        let mut scene = Self {
            draft,
            sources,
            stack: Stack::new(&draft.failure.frames),
            tools,
            releases: tools.iter().map(|tool| parse::releases(draft.docs(sources), tool)).collect(),
            role,
            devices,
            runs_script: command.and_then(Command::script).is_some(),
            names_model: settings.word(Key::Model).is_some_and(parse::is_language_model),
            in_use: Key::ALL.iter().copied().filter(is_on).collect(),
            shown_off: Key::ALL
                .iter()
                .copied()
                .filter(|&key| settings.switch(key) == Some(false))
                .collect(),
        };
        let unstated = Key::ALL.iter().copied().filter(|&key| settings.get(key).is_none());
        let by_default: Vec<Key> = unstated.filter(|&key| scene.is_on_by_default(key)).collect();
        scene.in_use.extend(by_default);
        scene
    }

    fn is_on_by_default(&self, key: Key) -> bool {
        let mut rows =
            self.tools.iter().flat_map(|tool| tool.options.iter().map(move |row| (tool, row)));
        let is_its = |(tool, row): &(&&Tool, &Row)| {
            row.change == any(key)
                && matches!(row.words, Words::Name(_, Takes::Switch))
                && self.advises(tool, row)
        };
        rows.find(is_its).is_some_and(|(_, row)| row.default == row.on.or(Some("true")))
    }

    /// The tool whose options are all that the user has: an application, or a library that was run as one.
    pub(super) fn application(&self, command: Option<&Command>) -> Option<&'static Tool> {
        let was_run = |tool: &Tool| {
            let is_its =
                |command: &Command| tool.commands.iter().any(|own| command.after(own).is_some());
            tool.layer == Layer::Library
                && !tool.has(Trait::Launches)
                && command.is_some_and(is_its)
        };
        self.tools
            .iter()
            .copied()
            .find(|tool| (tool.layer == Layer::Application || was_run(tool)) && self.has_say(tool))
    }

    /// Outermost first.
    pub(super) fn levers(&self, application: Option<&Tool>) -> Vec<Lever> {
        let is_presumed = |tool: &Tool| {
            !tool.presumed.is_empty() && tool.presumed.iter().all(|when| self.holds(when, tool))
        };
        let tools = TOOLS
            .iter()
            .filter(|tool| self.tools.contains(tool) && self.has_say(tool) || is_presumed(tool));
        let rows = tools.flat_map(|tool| tool.options.iter().map(move |row| (tool, row)));
        let in_reach = rows.filter(|(tool, row)| {
            (row.is_written(tool) || tool.layer == Layer::Script)
                && application.is_none_or(|application| is_within(application, tool, row))
                && self.advises(tool, row)
        });
        let mut levers: Vec<Lever> =
            in_reach.map(|(tool, row)| self.lever(tool, row)).filter(exists).collect();
        // The user's own file is changed, where an outer tool would swap it for another.
        let configs = || self.sources.iter().filter_map(|source| source.config.as_ref());
        levers.sort_by_cached_key(|lever| !configs().any(|config| config.is_of(lever.tool)));
        levers
    }

    fn lever(&self, tool: &'static Tool, row: &'static Row) -> Lever {
        let mut outer = self
            .tools
            .iter()
            .copied()
            .filter(|outer| outer.is_built_on(tool) && self.has_say(outer));
        let is_own = |written: &Written| {
            row.names().any(|name| name == written.option.0)
                && (row.is_part || !written.option.1)
                // A counter in a line of progress is no script's option.
                && match tool.layer { Layer::Script => !written.name.is_empty() && written.syntax.is_some(), _ => !written.value.is_empty() }
        };
        let is_lacking = |&(name, value): &(&str, &str)| {
            let given = self.given(name, |written| {
                name.rsplit('.').next() == Some(written.option.0) && !written.option.1
            });
            // Where any count will do, the user's own stays.
            let is_count = |text: &str| text.parse::<u64>().is_ok_and(|count| count > 1);
            !given.is_some_and(|given| given.is(value) || is_count(value) && is_count(&given.value))
        };
        Lever {
            tool,
            row,
            voice: outer.next().unwrap_or(tool),
            is_shown_off: self.shown_off.iter().any(|&key| row.change == any(key)),
            given: row.name().and_then(|name| self.given(name, is_own)),
            needs: row.needs.iter().copied().filter(is_lacking).collect(),
        }
    }

    /// Those that its tools have only under a condition.
    pub(super) fn traits(&self) -> Vec<Trait> {
        let all =
            self.tools.iter().flat_map(|tool| tool.traits_when.iter().map(move |own| (tool, own)));
        all.filter(|(tool, (_, when))| self.holds(when, tool)).map(|(_, &(own, _))| own).collect()
    }

    /// Whether what quantizes the weights leaves them 8 bits.
    pub(super) fn is_eight_bit(&self) -> bool {
        let rows = tools::rows().filter(|(_, row)| row.change == any(Key::Quantized));
        let names: Vec<&str> = rows.flat_map(|(_, row)| row.names()).collect();
        let mut written = self.sources.iter().flat_map(|source| &source.seen.options);
        written.any(|Written { option, value, .. }| {
            names.contains(&option.0)
                && !option.1
                && switch(value) == Some(true)
                && (option.0.contains('8') || value.contains('8'))
        })
    }

    /// The calls and forms of its tools that the log shows.
    pub(super) fn calls(&self) -> Vec<Syntax> {
        let is_shown = |tool: &Tool, syntax: &Syntax| match syntax {
            Syntax::Call(function) => self.shows(&[&format!("{function}(")]),
            Syntax::Form(before, ..) if !before.is_empty() => {
                tool.all_options().any(|name| self.shows(&[&format!("{before}{name}")]))
            }
            _ => false,
        };
        let shown = self
            .tools
            .iter()
            .flat_map(|tool| tool.syntaxes.iter().filter(|syntax| is_shown(tool, syntax)));
        shown.copied().collect()
    }

    /// An engine has no say under a trainer, nor a trainer while its application infers. An
    /// application for other work has none in an engine that places its own layers.
    fn has_say(&self, tool: &Tool) -> bool {
        match (tool.layer, tool.role) {
            (_, Role::Serves) => {
                self.role == Role::Serves
                    && !self.tools.iter().any(|outer| outer.has(Trait::RunsEngine))
            }
            (Layer::Library, Role::Trains)
                if self
                    .tools
                    .iter()
                    .any(|outer| outer.layer == Layer::Application && outer.is_built_on(tool)) =>
            {
                !matches!(self.role, Role::Infers | Role::Serves)
                    || self.draft.failure.phase == Some(Phase::Eval)
            }
            (Layer::Application, _) => {
                !self.tools.iter().any(|engine| engine.has(Trait::PlacesLayers))
            }
            _ => true,
        }
    }

    /// The most trusted statement of an option, and among equals the last.
    fn given(&self, name: &str, is_it: impl Fn(&Written) -> bool) -> Option<Given> {
        let Draft { own, run, .. } = self.draft;
        // Sections may be left out, but others make it another option.
        let is_that = |written: &&Written| {
            is_it(written)
                && (!name.contains('.') || squeezed(name).ends_with(&squeezed(&written.name)))
        };
        let places = self.sources.iter().enumerate().flat_map(|(nth, source)| {
            let is_anothers = LazyCell::new(|| source.other_commands(self.draft.failure.script()));
            let holds = move |written: &&Written| match nth == *own {
                true => run.contains(&written.at),
                false => source.seen.failures.is_empty() && !is_anothers(written.at),
            };
            source.seen.options.iter().filter(is_that).filter(holds)
        });
        let Written { name, value, syntax, .. } = places
            .max_by_key(|written| (written.authority, written.name.starts_with('-'), written.at))?;
        Some(Given { name: name.clone(), value: value.clone(), syntax: *syntax })
    }

    fn advises(&self, tool: &Tool, row: &Row) -> bool {
        row.when.iter().all(|when| self.holds(when, tool))
    }

    fn holds(&self, when: &When, tool: &Tool) -> bool {
        let release = || {
            self.tools
                .iter()
                .position(|&own| own == tool)
                .map_or([None; 2], |nth| self.releases[nth])
        };
        let Draft { failure, clues, .. } = self.draft;
        match *when {
            When::Has(clue) => clues.has(clue),
            When::Shows(phrases) => self.shows(phrases),
            When::Under(patterns) => self.stack.has(patterns),
            When::In(phase) => failure.phase == Some(phase),
            When::Is(kind) => failure.is(kind),
            When::Device(kind) => failure.device == Some(kind),
            When::OutOf(resource) => failure.resource == resource,
            When::Job(role) => self.role == role,
            When::Uses(key) => self.in_use.contains(&key),
            When::NamesModel => self.names_model || clues.has(Clue::UnderLanguageModel),
            When::Unnamed => {
                failure.is(Kind::Foreseen)
                    && !self.runs_script
                    && self.tools.iter().all(|tool| {
                        matches!(tool.layer, Layer::Framework | Layer::Script)
                            && !tool.has(Trait::PlacesLayers)
                    })
            }
            When::Traced => failure.frames.len() > 1 || self.runs_script,
            When::Killed => failure.is_kill(),
            When::ManyDevices => self.devices > 1,
            When::With(other) => self.tools.contains(&other),
            When::Since(first) => release()[1].is_none_or(|latest| latest >= first),
            When::SurelySince(first) => release()[0] >= Some(first),
            When::Reports => tool.reports == Some(failure.framework),
            When::Not(other) => !self.holds(other, tool),
            When::All(others) => others.iter().all(|other| self.holds(other, tool)),
            When::Either(others) => others.iter().any(|other| self.holds(other, tool)),
        }
    }

    fn shows(&self, phrases: &[&str]) -> bool {
        let mut docs =
            self.sources.iter().flat_map(|source| source.as_text.iter().chain([&source.doc]));
        docs.any(|doc| parse::shows(doc, phrases))
    }
}

/// Whether an application's user can reach a row of one of the tools that it runs.
fn is_within(application: &Tool, tool: &Tool, row: &Row) -> bool {
    let is_passed_on = application.is_built_on(tool)
        && (row.syntax.is_none() || application.layer == Layer::Library)
        && !matches!(row.words, Words::Code(_));
    let is_outside =
        matches!(row.syntax, Some(Syntax::Variable | Syntax::Inside(_) | Syntax::Shell));
    let is_users_own = tool.layer == Layer::Script && row.name().is_some();
    tool == application
        || is_passed_on
        || is_outside
        || is_users_own
        || tool.layer == Layer::Platform
        || tool.has(Trait::HasOwnFile)
}

/// A script has only the options that its log shows, and only what is there can be taken away.
fn exists(lever @ Lever { tool, row, given, .. }: &Lever) -> bool {
    match row.words {
        Words::Name(_, Takes::Nothing) => given
            .as_ref()
            .is_some_and(|given| !given.value.is_empty() && switch(&given.value) != Some(false)),
        // A number is a setting, and is written as one. This is for a flag whose value is a variable.
        Words::Name(name, Takes::Number) if tool.layer == Layer::Script => {
            given.as_ref().is_some_and(|given| {
                squeezed(&given.name) == squeezed(name) && given.name.starts_with('-')
            }) && lever.number().is_none()
        }
        Words::Name(_, Takes::Word) if tool.layer == Layer::Script => false,
        Words::Name(_, Takes::Half | Takes::Double) if tool.layer == Layer::Script => {
            lever.number().is_some() || lever.now() == Some("")
        }
        Words::Name(..) if tool.layer == Layer::Script => {
            lever.now().is_some_and(|now| now.to_lowercase().parse::<bool>().is_ok())
        }
        Words::Sign(_) => false,
        _ => true,
    }
}
