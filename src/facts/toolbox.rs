//! Which tools a job runs on.

use super::Source;
use super::draft::Draft;
use crate::parse::Command;
use crate::tools::{Layer, TOOLS, Tool, Trait};
use crate::vocab::Role;

/// What a job runs on, outermost first.
pub(super) struct Toolbox {
    pub(super) tools: Vec<&'static Tool>,
    /// Those that the logs show, and not only imply.
    pub(super) shown: Vec<&'static Tool>,
    /// The names of those that are libraries of its own.
    pub(super) libraries: Vec<&'static str>,
}

pub(super) fn in_use(draft: &Draft, sources: &[Source], command: Option<&Command>) -> Toolbox {
    let Draft { failure, clues, on_stack, .. } = draft;
    let reporter = TOOLS.iter().find(|tool| tool.reports == Some(failure.framework));
    let shown = TOOLS.iter().filter(|tool| tool.shown_by.is_some_and(|clue| clues.has(clue)));
    let named = sources.iter().enumerate().flat_map(|(nth, Source { seen, .. })| {
        // Another failure's file may be another program's, but where the job ran is the same for all.
        let holds = move |(tool, at): &&(&Tool, usize)| match nth == draft.own {
            _ if tool.layer == Layer::Platform => true,
            true => draft.run.contains(at) || seen.runs.preamble().contains(at),
            false => seen.failures.is_empty() || failure.is_kill(),
        };
        seen.tools.iter().filter(holds).map(|&(tool, _)| tool)
    });
    let mut found: Vec<&Tool> = Vec::new();
    let was_run = |tool: &&Tool| {
        command.is_some_and(|command| tool.commands.iter().any(|own| command.after(own).is_some()))
    };
    let run = TOOLS
        .iter()
        .filter(|tool| tool.layer != Layer::Script && !tool.has(Trait::CarriesEngines))
        .filter(was_run);
    for tool in named.chain(on_stack.iter().copied()).chain(shown).chain(run) {
        if !found.contains(&tool) {
            found.push(tool);
        }
    }
    // An application that the traceback enters is the one that ran.
    let is_application = |tool: &&Tool| tool.layer == Layer::Application;
    if on_stack.iter().any(is_application) {
        let wraps = |tool: &Tool| {
            on_stack.iter().any(|inner| tool.is_built_on(inner) && is_application(inner))
        };
        found.retain(|tool| !is_application(tool) || on_stack.contains(tool) || wraps(tool));
    }

    let any_has = |wanted| found.iter().chain(&reporter).any(|tool| tool.has(wanted));
    let is_bystander = |tool: &Tool| match tool.role {
        _ if tool.layer == Layer::Platform => reporter.is_some_and(|own| own.layer == tool.layer),
        _ if on_stack.contains(&tool) => false,
        // A model that an application made is often run without it.
        _ if is_application(&tool)
            && tool.role != Role::Serves
            && reporter.is_some_and(|own| own.has(Trait::RunsFixedGraph)) =>
        {
            true
        }
        Role::Trains => !is_application(&tool) && any_has(Trait::HasOwnLoop),
        _ if !any_has(Trait::CarriesEngines) => false,
        // An engine that the user's own traceback never enters is a neighbour.
        Role::Serves => failure.user_frame.is_some() && !any_has(Trait::RunsEngine),
        _ => tool.has(Trait::RunsApart),
    };
    let ran = |tool: &&Tool| found.contains(tool) && !is_bystander(tool);
    let is_under = |tool: &&Tool| found.iter().any(|outer| ran(outer) && outer.is_built_on(tool));
    let is_given = |tool: &&Tool| Some(*tool) == reporter || tool.layer == Layer::Script;
    let libraries =
        TOOLS.iter().filter(|tool| (ran(tool) || is_under(tool)) && tool.layer != Layer::Platform);
    Toolbox {
        tools: TOOLS.iter().filter(|tool| ran(tool) || is_given(tool) || is_under(tool)).collect(),
        shown: TOOLS.iter().filter(|tool| ran(tool) || is_given(tool)).collect(),
        libraries: libraries.map(|tool| tool.name).collect(),
    }
}
