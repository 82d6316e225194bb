//! Tells how and where the user gives a tool its options.

use std::sync::Arc;

use super::edit::{Edit, Literal};
use super::shell::Shell;
use super::{Fit, Spelled, command, file, script, write};
use crate::facts::{Command, Config, Facts, Job, Lever, syntax_of};
use crate::tools::{Layer, Syntax, Tool, Trait};
use crate::vocab::Key;

#[derive(Clone, Debug)]
pub(super) struct Manner {
    pub(super) syntax: Syntax,
    /// `None` for the user's own script.
    pub(super) voice: Option<&'static Tool>,
    /// The data file that holds such options.
    file: Option<Arc<Config>>,
    /// Where they go, if in nothing that was read.
    place: Option<String>,
}

/// What a script that nobody has catalogued may take.
const ANY: &[Syntax] = &[
    Syntax::Keywords,
    Syntax::Flags,
    Syntax::Overrides(""),
    Syntax::Yaml,
    Syntax::Json,
    Syntax::Toml,
];

impl Manner {
    pub(super) fn plain(syntax: Syntax) -> Self {
        Self { syntax, voice: None, file: None, place: None }
    }

    pub(super) fn of_typed(name: &str, syntax: Option<Syntax>, job: &Job) -> Self {
        let typed = Self::plain(syntax.unwrap_or(Syntax::Keywords));
        if typed.syntax.is_flags() {
            typed
        } else {
            Self::shown(&[name], ANY, None, job).unwrap_or(typed)
        }
    }

    pub(super) fn of_lever(lever: &Lever, job: &Job) -> Self {
        let Lever { row, voice, given, .. } = lever;
        if let Some(given) = given.as_ref().filter(|_| voice.layer == Layer::Script) {
            return Self::of_typed(&given.name, given.syntax, job);
        }
        let taken = if row.syntax.is_some() { row.syntax.as_slice() } else { voice.syntaxes };
        let peers =
            job.levers.iter().filter(|peer| peer.voice == *voice && peer.row.syntax == row.syntax);
        let typed = || {
            [lever].into_iter().chain(peers.clone()).filter_map(|peer| peer.given.as_ref()?.syntax)
        };
        let model = job.settings.get(Key::Model).and_then(|model| model.syntax);
        let as_flags = typed().chain(model).find(|syntax| syntax.is_flags()).and_then(|typed| {
            let own = taken.iter().copied().find(|syntax| syntax.is_flags())?;
            Some(if own == Syntax::Flags && typed == Syntax::JoinedFlags { typed } else { own })
        });
        let named_file = job.command.iter().flat_map(|command| &command.words).find_map(|word| {
            let path = word.text.rsplit('=').next()?;
            let syntax = syntax_of(path)
                .filter(|syntax| taken.contains(syntax) && voice.layer == Layer::Application)?;
            Some(Self { place: Some(path.to_owned()), ..Self::plain(syntax) })
        });
        let guessed = || {
            let called = taken.iter().copied().find(|syntax| job.calls.contains(syntax));
            let syntax = as_flags
                .or(called)
                .or(typed().find(|syntax| taken.contains(syntax)))
                .unwrap_or(taken[0]);
            let usual = voice.goes_in.filter(|_| syntax == voice.syntax());
            Self { place: row.goes_in.or(usual).map(str::to_owned), ..Self::plain(syntax) }
        };
        // It is another command's, or another file's.
        if row.goes_in.is_some()
            && job
                .configs
                .iter()
                .all(|config| config.entry(row.name().unwrap_or_default()).is_none())
            && !matches!(taken, [Syntax::Form(..)])
        {
            return Self { voice: None, ..guessed() };
        }
        let own: Vec<&str> = row.name().into_iter().chain(row.also.iter().copied()).collect();
        let all: Vec<&str> = peers.clone().filter_map(|peer| peer.row.name()).collect();
        let shown = |names: &[&str]| Self::shown(names, taken, Some(voice), job);
        // A file that the command names has the options that the command does not.
        let unread =
            named_file.filter(|file| job.configs.iter().all(|read| read.syntax != file.syntax));
        let mut manner = shown(&own).or(unread).or_else(|| shown(&all)).unwrap_or_else(guessed);
        manner.syntax = as_flags.filter(|_| manner.syntax.is_flags()).unwrap_or(manner.syntax);
        Self { voice: Some(voice), ..manner }
    }

    /// By the command or the file that gives one of these options. A command overrides a file.
    fn shown(names: &[&str], taken: &[Syntax], voice: Option<&Tool>, job: &Job) -> Option<Self> {
        let scripts = job.configs.iter().flat_map(|config| &config.commands);
        let in_command = |command: &Command| {
            let is_flag = command.words[names.iter().find_map(|name| command.find(name))?]
                .text
                .starts_with('-');
            taken
                .iter()
                .copied()
                .find(|syntax| syntax.is_typed_in_command() && syntax.is_flags() == is_flag)
        };
        // Another tool's file has some of the same names, mostly to defer to this one's.
        let is_anothers = |config: &Config| {
            voice.is_some_and(|own| {
                job.tools.iter().any(|&other| other != own && config.is_of(other))
            })
        };
        let holds = |config: &&Arc<Config>| {
            taken.contains(&config.syntax)
                && (voice.is_some_and(|own| config.is_of(own))
                    || names.iter().any(|name| config.entry(name).is_some()))
                && !is_anothers(config)
        };
        job.command.iter().chain(scripts).find_map(in_command).map(Self::plain).or_else(|| {
            let config = job.configs.iter().find(holds)?;
            Some(Self { file: Some(config.clone()), ..Self::plain(config.syntax) })
        })
    }

    /// The manner in which options of both can be written side by side.
    pub(super) fn shared_with(&self, other: &Self) -> Option<Self> {
        let launches = |own: &Self| own.voice.is_some_and(|voice| voice.has(Trait::Launches));
        let file = |own: &Self| own.file.as_ref().map(Arc::as_ptr);
        let are_flags = self.syntax.is_flags() && other.syntax.is_flags();
        let is_same = are_flags || self.syntax == other.syntax && self.place == other.place;
        let is_beside = is_same && file(self) == file(other) && launches(self) == launches(other);
        is_beside.then(|| if self.voice.is_some() { self } else { other }.clone())
    }

    /// The value that the user's file gives an option.
    pub(super) fn in_file(&self, name: &str) -> Option<(&str, &str)> {
        let config = self.file.as_ref()?;
        Some((&config.name, &config.entry(name)?.value))
    }

    pub(super) fn apply(
        &self,
        mut edits: Vec<Edit>,
        Facts { failure, job, .. }: &Facts,
        shell: Shell,
    ) -> Spelled {
        let is_exact =
            edits.iter().all(|edit| matches!(edit.value, Literal::Known(_) | Literal::Removed));
        let (config, revised) = match &self.file {
            Some(config) => {
                file::use_its_names(config, &mut edits);
                (Some(config), file::revise(config, &edits))
            }
            None => {
                let traced = failure.script().or(job.command.as_ref().and_then(Command::script));
                let revise = |script| {
                    Some((script, script::revise(Arc::as_ref(script), &edits, self, traced)?))
                };
                job.configs.iter().find_map(revise).unzip()
            }
        };
        let line = revised.as_ref().map(|revised| revised.line);
        let line = line.or_else(|| {
            config.and_then(|config| Some(config.line_at(config.entry(&edits.first()?.name)?.at)))
        });
        let (text, code) = revised.map(|revised| (revised.text, revised.code)).unzip();
        let typed = job.command.as_ref().filter(|_| is_exact && config.is_none());
        Spelled {
            code: code.flatten().unwrap_or_else(|| write::write(&edits, self.syntax, shell)),
            fit: if matches!(self.syntax, Syntax::Call(_))
                && self.voice.is_some_and(|voice| voice.layer == Layer::Framework)
            {
                Fit::Pattern
            } else {
                Fit::Own
            },
            command: typed.and_then(|typed| command::correct(typed, &edits, self, shell)),
            revision: config.filter(|config| is_exact && config.is_verbatim).cloned().zip(text),
            place: config
                .map(|config| (config.name.clone(), line))
                .or(self.place.clone().map(|place| (place, None))),
            needs_more: false,
            options: Some((edits, self.clone())),
        }
    }
}
