//! Fixes that make the work smaller.

use super::{set, switch_on};
use crate::advice::Step;
use crate::incident::Incident;
use crate::parse::{Field, Library};
use crate::vocab::{DeviceKind, Fix, Framework, Key, Kind, Phase, share, tr};

/// Below this a device idles, so a batch is not cut past it on a mere guess.
const SMALLEST_EFFICIENT_BATCH: u64 = 4;

/// By how much to divide: 2, or more where one tensor alone is a large part of the capacity.
fn divisor(incident: &Incident) -> u64 {
    let share = incident.share_of_capacity(incident.requested()).unwrap_or(0.0);
    // Where the driver spills into RAM, the tensors can be several times the capacity.
    let overshoot = incident.share_of_capacity(incident.bytes(Field::Allocated)).unwrap_or(0.0);
    ((share * 4.0).max(overshoot).ceil() as u64).clamp(2, 1 << 20).next_power_of_two()
}

pub(super) fn batch(step: &mut Step, incident: &Incident) {
    if incident.is_serving() && incident.framework != Framework::LlamaCpp {
        step.action = tr!("run fewer requests at once", "减少同时处理的请求数");
        let now = incident
            .settings
            .count(Key::Concurrency)
            .or(incident.count(Field::Wanted).filter(|_| incident.is(Kind::WarmUp)));
        if let Some(count) = incident.count(Field::Fits).or(now.map(|now| (now / 2).max(1))) {
            set(step, incident, Key::Concurrency, count);
        }
        return;
    }
    let key = incident.batch_key();
    if key == Key::EvalBatch {
        step.code = step.code.take().map(|code| code.replace("train_batch", "eval_batch"));
    }
    let is_training = incident.is_training() == Some(true);
    // These work the accumulation out from the global batch.
    let accumulates =
        is_training && !incident.uses(Library::Megatron) && !incident.uses(Library::Verl);
    let Some(now) = incident.batch().filter(|&now| now > 1) else {
        if accumulates {
            step.action = tr!(
                "halve the batch, and accumulate gradients over twice as many steps",
                "把 batch 减半，梯度累积步数加倍"
            );
        }
        return;
    };
    let target = (now / divisor(incident)).max(1);
    // Training that fails in the forward pass has not reached its peak, so half is often too much.
    let is_early = is_training
        && incident.phase == Some(Phase::Forward)
        && now / 4 >= SMALLEST_EFFICIENT_BATCH;
    let target = if is_early { target.min(now / 4) } else { target };
    // A divisor of the old batch, so that accumulation keeps the effective one exactly.
    let new = (target.div_ceil(2)..=target)
        .rev()
        .take(1000)
        .find(|new| now.is_multiple_of(*new))
        .unwrap_or(target);
    set(step, incident, key, new);
    step.action = tr!(
        "lower the batch from {now} to {new} (an estimate)",
        "把 batch 从 {now} 降到 {new}（估计值）"
    );
    if !accumulates {
        return;
    }
    let steps = incident
        .settings
        .count(Key::Accumulation)
        .unwrap_or(1)
        .max(1)
        .saturating_mul(now.div_ceil(new));
    step.action = tr!(
        "lower the batch from {now} to {new} (an estimate), and accumulate gradients over {steps} steps to keep the effective batch",
        "把 batch 从 {now} 降到 {new}（估计值），并把梯度累积设为 {steps} 步，保持等效 batch 不变"
    );
    let typed = incident
        .settings
        .get(Key::Accumulation)
        .map(|setting| setting.name.as_str())
        .filter(|name| !name.is_empty());
    if let Some((code, name)) = step
        .code
        .as_mut()
        .filter(|code| !code.contains(['(', ':']))
        .zip(typed.or(incident.uses(Library::Trainer).then_some("gradient_accumulation_steps")))
    {
        let name = name.trim_start_matches('-');
        code.push_str(&if code.starts_with("--") {
            format!(" --{name}={steps}")
        } else {
            format!(", {name}={steps}")
        });
    }
}

pub(super) fn input(step: &mut Step, incident: &Incident) {
    if let Some(now) = incident.settings.count(Key::SeqLen).filter(|&now| now > 1) {
        let new = now / 2;
        step.action = tr!(
            "shorten sequences from {now} to {new} tokens (an estimate)",
            "把序列长度从 {now} 缩短到 {new}（估计值）"
        );
        set(step, incident, Key::SeqLen, new);
    } else if let Some(now) = incident.settings.count(Key::Resolution).filter(|&now| now > 64) {
        // About half the pixels, in the multiples of 32 that networks expect.
        let new = now * 7 / 10 / 32 * 32;
        step.action = tr!(
            "lower the resolution from {now} to {new} (an estimate)",
            "把分辨率从 {now} 降到 {new}（估计值）"
        );
        set(step, incident, Key::Resolution, new);
    }
}

pub(super) fn context(step: &mut Step, incident: &Incident) {
    let is_about_length = incident.is(Kind::ContextTooLong);
    let now = incident
        .count(Field::Wanted)
        .filter(|_| is_about_length)
        .or(incident.settings.count(Key::Context));
    let scaled = || {
        Some(
            (now? as f64 * share(incident.bytes(Field::Room)?, incident.requested()?)) as u64 / 256
                * 256,
        )
    };
    if let Some(fits) = incident.count(Field::Fits).filter(|&fits| is_about_length && fits > 0) {
        step.action = tr!(
            "limit the context to the {fits} tokens that fit",
            "把上下文长度限制在放得下的 {fits} 个 token"
        );
        set(step, incident, Key::Context, fits);
    } else if let Some(new) = scaled().or(now.map(|now| now / 2)).filter(|&new| new > 0) {
        step.action = tr!(
            "limit the context to {new} tokens (an estimate)",
            "把上下文长度限制在 {new} 个 token（估计值）"
        );
        set(step, incident, Key::Context, new);
    }
}

pub(super) fn workers(step: &mut Step, incident: &Incident) {
    if incident.is(Kind::CompilerKill) {
        step.action = tr!(
            "compile fewer files at once, or install a prebuilt wheel",
            "减少并行编译数，或安装预编译的 wheel"
        );
        step.code = Some("MAX_JOBS=2 MAKEFLAGS=-j2".to_owned());
    } else if let Some(now) = incident.settings.count(Key::Workers).filter(|&now| now > 0) {
        let new = now / 4;
        step.action = tr!(
            "lower the workers from {now} to {new} (an estimate)",
            "把 worker 数从 {now} 降到 {new}（估计值）"
        );
        let new = if incident.uses(Library::Joblib) { new.max(1) } else { new };
        set(step, incident, Key::Workers, new);
    }
}

pub(super) fn precision(step: &mut Step, incident: &Incident) {
    let has_bf16 = incident.machine.card.as_ref().is_some_and(|card| card.has_bf16)
        || incident.device == Some(DeviceKind::Tpu)
        || incident.on_host();
    if step.fix == Fix::MixedPrecision {
        let typed = switch_on(incident, Key::Bf16)
            .filter(|_| has_bf16)
            .or_else(|| switch_on(incident, Key::Fp16));
        step.code = typed.or(step.code.take());
    } else if !incident.in_model_memory() && !incident.is_loading() {
        let is_single = incident.figures.dtype.as_deref() == Some("float32");
        let code = if is_single { "dtype=np.float16" } else { "dtype=np.float32" };
        step.code = (incident.framework != Framework::Arrow).then(|| code.to_owned());
    }
    // fp16 runs on every card, so it stands unless the log names one that has bf16.
    if !has_bf16 {
        step.code = step.code.take().map(|code| {
            code.replace("bfloat16", "float16").replace("bf16-", "16-").replace("bf16", "fp16")
        });
    }
}
