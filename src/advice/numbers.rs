//! Puts into a fix the numbers that follow from the log, under the names that the user typed.

mod room;
mod work;

use super::{Step, spelling};
use crate::ids::{Cause, Fix, Framework};
use crate::incident::Incident;
use crate::parse::{Clue, Key, Kind, Library};
use crate::text::tr;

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
        Fix::CpuOffload if incident.framework == Framework::LlamaCpp => {
            step.action = tr!(
                "put fewer layers on the device, and lower the count until it loads",
                "减少放在显卡上的层数，逐步调低直到能加载"
            );
        }
        Fix::CheckConfig => {
            step.code = incident
                .settings
                .word(Key::ConfigFile)
                .map(|file| format!("grep -E 'hidden_size|intermediate_size|layers' {file}"))
        }
        Fix::DisableOffload if incident.is(Kind::Pinned) => {
            step.code = Some("DataLoader(..., pin_memory=False)".to_owned())
        }
        Fix::Chunk if cause == Cause::Logits => {
            step.action = tr!(
                "compute the loss in chunks, without the whole logits",
                "分块计算 loss，不生成完整的 logits"
            )
        }
        // The libraries' switches are for the loss and for images, not for any other large tensor.
        Fix::Chunk if !incident.has(Clue::InTileable) && incident.framework != Framework::Jax => {
            step.code = None
        }
        Fix::Quantize if cause == Cause::KvCache => {
            step.action =
                tr!("keep the KV cache in 8 bits, which halves it", "KV 缓存改用 8 位，占用减半");
            step.code = spelling::cache_quantization(incident).map(str::to_owned);
        }
        Fix::Quantize if incident.is_serving() && incident.overflows_at(1.0) => {
            step.action = tr!(
                "serve a 4-bit checkpoint of the model, such as AWQ or GPTQ; 8 bits would not fit",
                "改用该模型的 4 位量化版本（如 AWQ 或 GPTQ）；8 位仍然放不下"
            );
            step.code = None;
        }
        // A trainer's own loop keeps no losses.
        Fix::ReleaseReferences
            if incident.uses(Library::Trainer) && !incident.has(Clue::CodeRebuildsModel) =>
        {
            step.code = None
        }
        _ => {}
    }
}

/// The setting at a new value: in the user's own name for it, or else in the library's.
fn set(step: &mut Step, incident: &Incident, key: Key, value: impl ToString) {
    let value = value.to_string();
    let name = incident.settings.get(key).map_or("", |setting| &setting.name);
    step.code = match name {
        "" => step.code.take().map(|code| code.replace(spelling::VALUE, &value)),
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
