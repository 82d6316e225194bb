//! What a job is for, and what its model is of.

use super::draft::Draft;
use super::settings::Settings;
use crate::parse::{self, Command};
use crate::tools::{Layer, Tool, Trait};
use crate::vocab::{Clue, Key, Kind, Phase, Role, Subject, parameters_in_name};

/// A model that is named for this many parameters, and is of no other kind, reads text.
const LARGE: u64 = 1_000_000_000;

pub(super) fn subject(
    Draft { clues, .. }: &Draft,
    tools: &[&Tool],
    settings: &Settings,
) -> Subject {
    let has = |wanted| tools.iter().any(|tool| tool.has(wanted));
    let is_large = settings.word(Key::Model).and_then(parameters_in_name) >= Some(LARGE);
    let is_made_for_text = tools.iter().any(|tool| {
        tool.role == Role::Serves || tool.layer == Layer::Application && tool.has(Trait::ReadsText)
    });
    // The first two have language models among their parts.
    let signs = [
        (has(Trait::Diffuses) || clues.has(Clue::UnderDiffusion), Subject::Diffusion),
        (clues.has(Clue::UnderSpeech), Subject::Speech),
        (is_large || is_made_for_text || clues.has(Clue::UnderLanguageModel), Subject::Language),
    ];
    signs
        .into_iter()
        .find_map(|(holds, subject)| holds.then_some(subject))
        .unwrap_or(Subject::Other)
}

pub(super) fn role(
    Draft { failure, clues, .. }: &Draft,
    tools: &[&Tool],
    settings: &Settings,
    subject: Subject,
    command: Option<&Command>,
) -> Role {
    let has = |role| tools.iter().any(|tool| tool.role == role);
    let script = command.and_then(Command::script).unwrap_or_default();
    let shows = |clue| clues.has(clue) || parse::script_meaning(script).any(|own| own == clue);
    let mostly_trains = tools.iter().any(|tool| tool.has(Trait::MostlyTrains));
    let is_bare = failure.frames.len() < 2
        && failure.ranks.is_empty()
        && !failure.is(Kind::Foreseen)
        && settings.get(Key::Batch).is_none();
    // Strongest first.
    let signs = [
        (failure.in_phase(&[Phase::Backward, Phase::Optimizer]), Role::Trains),
        (has(Role::Infers) || failure.in_phase(&[Phase::Eval, Phase::Generate]), Role::Infers),
        (has(Role::Trains) || shows(Clue::UnderTraining), Role::Trains),
        (settings.get(Key::Accumulation).is_some(), Role::Trains),
        (shows(Clue::UnderInference), Role::Infers),
        (clues.has(Clue::SaysTraining) && !clues.has(Clue::SaysTrainingPassed), Role::Trains),
        (clues.has_any(&[Clue::SaysInference, Clue::SaysOneInput]), Role::Infers),
        (mostly_trains || clues.has(Clue::SaysTraining), Role::Trains),
        // Those who train such a model say so.
        (subject == Subject::Diffusion || subject == Subject::Language && is_bare, Role::Infers),
    ];
    let shown =
        signs.into_iter().find_map(|(holds, role)| holds.then_some(role)).unwrap_or(Role::Unknown);
    match tools.iter().find(|tool| tool.reports == Some(failure.framework)) {
        _ if let Some(told) = settings.word(Key::Task).and_then(Role::of_task) => told,
        Some(tool) if tool.has(Trait::AlsoTrains) && shown == Role::Trains => shown,
        // Programs for images and speech are built on the same library as the engine.
        Some(tool)
            if tool.has(Trait::PlacesLayers)
                && subject != Subject::Language
                && !tools
                    .iter()
                    .any(|tool| tool.layer == Layer::Application && tool.has(Trait::Diffuses)) =>
        {
            Role::Infers
        }
        Some(tool) if matches!(tool.role, Role::Serves | Role::Computes) => tool.role,
        reporter
            if has(Role::Computes) && reporter.is_none_or(|tool| !tool.has(Trait::RunsModels)) =>
        {
            Role::Computes
        }
        _ if has(Role::Serves) && shown != Role::Trains => Role::Serves,
        _ => shown,
    }
}
