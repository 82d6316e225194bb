//! Puts into a fix the numbers that follow from the log, under the names that the user typed.

mod room;
mod work;

use super::{Step, spelling};
use crate::ids::{Cause, Fix};
use crate::incident::Incident;
use crate::parse::{Key, Library};

pub(super) fn fill_in(step: &mut Step, cause: Cause, incident: &Incident) {
    match step.fix {
        Fix::ReduceBatch => work::batch(step, incident),
        Fix::ReduceInput => work::input(step, incident),
        Fix::ReduceContext => work::context(step, incident),
        Fix::AdjustReservation => room::reservation(step, cause, incident),
        Fix::MoreMemory => room::memory(step, incident),
        Fix::FewerWorkers => work::workers(step, incident),
        Fix::MixedPrecision | Fix::SmallerDtype => work::precision(step, incident),
        Fix::GradientCheckpointing => {
            step.code = switch_on(incident, Key::Checkpointing).or(step.code.take())
        }
        Fix::AllocatorConfig => room::allocator(step, incident),
        Fix::FreeDevice => room::other_process(step, incident),
        _ => {}
    }
}

/// The setting at a new value: in the user's own name for it, or else in the library's.
fn set(step: &mut Step, incident: &Incident, key: Key, value: impl ToString) {
    let value = value.to_string();
    let name = incident.settings.get(key).map_or("", |setting| &setting.name);
    // These print a setting under another name than the one that sets it.
    let is_echo = !name.starts_with('-')
        && step.code.is_some()
        && [Library::Megatron, Library::Detectron2].iter().any(|&library| incident.uses(library));
    step.code = match name {
        _ if name.is_empty() || is_echo => {
            step.code.take().map(|code| code.replace(spelling::VALUE, &value))
        }
        _ if name.starts_with('-') && !name.starts_with("--") => Some(format!("{name} {value}")),
        _ => Some(format!("{name}={value}")),
    };
}

fn switch_on(incident: &Incident, key: Key) -> Option<String> {
    let name = &incident.settings.get(key).filter(|setting| !setting.name.is_empty())?.name;
    let has_flags = incident.settings.iter().any(|(_, setting)| setting.name.starts_with("--"));
    Some(if has_flags {
        format!("--{}", name.trim_start_matches('-'))
    } else {
        format!("{name}=True")
    })
}
