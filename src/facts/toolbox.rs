//! Which tools a job runs on, and which of their options it can be advised to change.

use super::Source;
use super::draft::Draft;
use crate::parse;

use crate::tools::{self, Layer, Row, TOOLS, Tool, Trait, When};
use crate::vocab::Role;

/// The job's tools, outermost first, and the names of those that are libraries of its own.
pub(super) fn in_use(draft: &Draft, sources: &[Source]) -> (Vec<&'static Tool>, Vec<&'static str>) {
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
    for tool in named.chain(on_stack.iter().copied()).chain(shown) {
        if !found.contains(&tool) {
            found.push(tool);
        }
    }
    found.extend(found.clone().iter().flat_map(|tool| tool.built_on));

    let any_has = |wanted| found.iter().chain(&reporter).any(|tool| tool.has(wanted));
    let is_bystander = |tool: &Tool| match tool.role {
        _ if tool.layer == Layer::Platform => reporter.is_some_and(|own| own.layer == tool.layer),
        _ if on_stack.contains(&tool) => false,
        Role::Trains => any_has(Trait::HasOwnLoop),
        _ if !any_has(Trait::CarriesEngines) => false,
        // An engine that the user's own traceback never enters is a neighbour.
        Role::Serves => failure.user_frame.is_some() && !any_has(Trait::RunsEngine),
        _ => tool.has(Trait::RunsApart),
    };
    let ran = |tool: &&Tool| found.contains(tool) && !is_bystander(tool);
    let tools = TOOLS
        .iter()
        .filter(|tool| ran(tool) || Some(*tool) == reporter || tool.layer == Layer::Script);
    let libraries = TOOLS.iter().filter(ran).filter(|tool| tool.layer != Layer::Platform);
    (tools.collect(), libraries.map(|tool| tool.name).collect())
}

pub(super) fn options(
    draft: &Draft,
    sources: &[Source],
    tools: &[&'static Tool],
    role: Role,
) -> Vec<(&'static Tool, &'static Row)> {
    let failure = &draft.failure;
    let is_presumed = |tool: &Tool| tool.has(Trait::PresumedUnderKill) && failure.is_kill();
    // An engine inside a trainer has no say in the trainer's batch or weights, and an application
    // has none in an engine that places its own layers.
    let has_say = |tool: &Tool| match tool.layer {
        Layer::Application => !tools.iter().any(|engine| engine.has(Trait::PlacesLayers)),
        _ => tool.role != Role::Serves || role == Role::Serves,
    };
    let rows = tools::rows().filter(|(tool, row)| {
        (tools.contains(tool) && has_say(tool) || is_presumed(tool)) && row.is_written(tool)
    });
    let scene = Scene { draft, sources, tools, role };
    rows.filter(|(tool, row)| row.when.iter().all(|&when| scene.holds(when, tool))).collect()
}

struct Scene<'a> {
    draft: &'a Draft,
    sources: &'a [Source],
    tools: &'a [&'static Tool],
    role: Role,
}

impl Scene<'_> {
    fn holds(&self, when: When, tool: &Tool) -> bool {
        let Draft { failure, clues, .. } = self.draft;
        match when {
            When::Has(clue) => clues.has(clue),
            When::Device(kind) => failure.device == Some(kind),
            When::OutOf(resource) => failure.resource == resource,
            When::Job(role) => self.role == role,
            When::With(other) => self.tools.contains(&other),
            When::Since(first) => self
                .draft
                .docs(self.sources)
                .find_map(|doc| parse::release(doc, tool))
                .is_none_or(|own| own >= first),
            When::Reports => tool.reports == Some(failure.framework),
            When::Not(&other) => !self.holds(other, tool),
        }
    }
}
