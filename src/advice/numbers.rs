//! Puts into a fix the numbers that follow from the log, under the names that the user typed.

mod room;
mod work;

use super::{Step, spelling};
use crate::incident::Incident;
use crate::parse::Library;
use crate::vocab::{Cause, Fix, Framework, Key};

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
    let is_echo = !name.starts_with('-') && step.code.is_some() && echoes_settings(incident);
    step.code = match name {
        _ if name.is_empty() || is_echo => {
            step.code.take().map(|code| code.replace(spelling::VALUE, &value))
        }
        _ if name.starts_with('-') && !name.starts_with("--") => Some(format!("{name} {value}")),
        _ => Some(format!("{name}={value}")),
    };
}

/// Whether the program prints its settings under other names than those that set them.
fn echoes_settings(incident: &Incident) -> bool {
    incident.framework == Framework::LlamaCpp
        || incident.is_serving() && has_flags(incident)
        || incident.uses(Library::Megatron)
        || incident.uses(Library::Detectron2)
}

fn has_flags(incident: &Incident) -> bool {
    incident.settings.iter().any(|(_, setting)| setting.name.starts_with("--"))
}

fn switch_on(incident: &Incident, key: Key) -> Option<String> {
    let name = &incident.settings.get(key).filter(|setting| !setting.name.is_empty())?.name;
    Some(if has_flags(incident) {
        format!("--{}", name.trim_start_matches('-'))
    } else {
        format!("{name}=True")
    })
}
