//! How a tool is declared.

use super::{Row, Syntax, Trait, When};
use crate::vocab::{Clue, Framework, Key, Role, Version, setters};

/// A program or library that people run, whose words a fix must use.
#[derive(Debug)]
pub(crate) struct Tool {
    /// Its id in reports.
    pub(crate) name: &'static str,
    /// Its name in a sentence.
    pub(crate) title: &'static str,
    pub(crate) layer: Layer,
    /// Each of these takes all of its options under the same names. The commonest is first.
    pub(crate) syntaxes: &'static [Syntax],
    /// The file, variable or window that options go in, under the first syntax.
    pub(crate) goes_in: Option<&'static str>,
    /// The releases that its rows were read from, newest first.
    pub(crate) checked: &'static [Release],
    /// What a job that uses it is for, if that follows.
    pub(crate) role: Role,
    /// The framework whose messages are its own.
    pub(crate) reports: Option<Framework>,
    /// What marks one of its frames.
    pub(crate) paths: &'static [&'static str],
    /// What only it prints, or only its users type.
    pub(crate) prints: &'static [&'static str],
    /// What else than its title people call it in a sentence, where that is no sure sign elsewhere.
    pub(crate) called: &'static [&'static str],
    /// Where all of these hold, its options are advised though nothing names it.
    pub(crate) presumed: &'static [When],
    pub(crate) shown_by: Option<Clue>,
    /// How the commands that start it begin.
    pub(crate) commands: &'static [&'static str],
    /// What logs call it beside its version.
    pub(crate) package: Option<&'static str>,
    /// What its own log prints before its version, where that is not its name.
    pub(crate) announces: Option<&'static str>,
    /// Words that it no longer prints, and the last release that did.
    pub(crate) old_words: &'static [(&'static str, Version)],
    /// Words that it has not always printed, and the first release that did.
    pub(crate) new_words: &'static [(&'static str, Version)],
    /// The tools that run whenever it does, and whose options it takes in its own syntax.
    pub(crate) built_on: &'static [&'static Tool],
    pub(crate) traits: &'static [Trait],
    /// Those that it has only under a condition.
    pub(crate) traits_when: &'static [(Trait, When)],
    /// The settings that using it implies, with no option for them.
    pub(crate) turns_on: &'static [Key],
    /// Of those that make a change, the first that is not yet in effect is used.
    pub(crate) options: &'static [Row],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// Its users have its options, and no code to change.
    Application,
    Library,
    /// Where a job runs.
    Platform,
    Framework,
    /// The user's own code, which every job has.
    Script,
}

/// Where a tool's source or manual was read: a name, and its version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Release {
    /// A Python package.
    Pip(&'static str, &'static str),
    /// A repository on GitHub, at a tag or a commit.
    Git(&'static str, &'static str),
    Debian(&'static str, &'static str),
    /// A package of conda-forge.
    Conda(&'static str, &'static str),
}

impl PartialEq for Tool {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Tool {
    pub(super) const fn new(
        name: &'static str,
        title: &'static str,
        layer: Layer,
        syntaxes: &'static [Syntax],
    ) -> Self {
        Self {
            name,
            title,
            layer,
            syntaxes,
            goes_in: None,
            checked: &[],
            role: Role::Unknown,
            reports: None,
            paths: &[],
            prints: &[],
            called: &[],
            presumed: &[],
            shown_by: None,
            commands: &[],
            package: None,
            announces: None,
            old_words: &[],
            new_words: &[],
            built_on: &[],
            traits: &[],
            traits_when: &[],
            turns_on: &[],
            options: &[],
        }
    }

    /// A tool that is known by its messages.
    pub(super) const fn of(
        framework: Framework,
        layer: Layer,
        syntaxes: &'static [Syntax],
    ) -> Self {
        let tool = Self::new(framework.id(), framework.title(), layer, syntaxes);
        Self { reports: Some(framework), ..tool }
    }

    setters! {
        goes_in: &'static str => Some,
        checked: &'static [Release],
        package: &'static str => Some,
        announces: &'static str => Some,
        called: &'static [&'static str],
        presumed: &'static [When],
        shown_by: Clue => Some,
        commands: &'static [&'static str],
        old_words: &'static [(&'static str, Version)],
        new_words: &'static [(&'static str, Version)],
        role: Role,
        paths: &'static [&'static str],
        prints: &'static [&'static str],
        built_on: &'static [&'static Tool],
        traits: &'static [Trait],
        traits_when: &'static [(Trait, When)],
        turns_on: &'static [Key],
        options: &'static [Row],
    }

    /// What a sentence may call it. A framework is named in many jobs that do not run on it.
    pub(crate) fn spoken_names(&self) -> impl Iterator<Item = &'static str> {
        let is_telling = matches!(self.layer, Layer::Application | Layer::Library)
            && !self.has(Trait::HasCommonTitle);
        self.called.iter().copied().chain(is_telling.then_some(self.title))
    }

    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub(crate) fn is_built_on(&self, other: &Self) -> bool {
        self.built_on.iter().any(|&under| under == other || under.is_built_on(other))
    }

    /// The names of its options, and of those that it takes for the tools under it.
    pub(crate) fn all_options(&self) -> impl Iterator<Item = &'static str> {
        let tools = super::TOOLS.iter().filter(move |tool| self == *tool || self.is_built_on(tool));
        tools.flat_map(|tool| tool.options).filter_map(Row::name)
    }

    /// The commonest.
    pub(crate) fn syntax(&self) -> Syntax {
        self.syntaxes[0]
    }
}
