//! Puts into a fix the numbers that follow from the log, under the names that the user typed.

use super::{Step, spelling};
use crate::ids::{Cause, Cost, DeviceKind, Direction, Fix, Framework, Phase};
use crate::incident::Incident;
use crate::measurements::Limit;
use crate::parse::{Clue, Field, Key, Kind, Library, size_in_words};
use crate::size::{Bytes, GIB, MIB, share};
use crate::text::tr;

/// Below this a device idles, so a batch is not cut past it on a mere guess.
const SMALLEST_EFFICIENT_BATCH: u64 = 4;

pub(super) fn fill_in(step: &mut Step, cause: Cause, incident: &Incident) {
    match step.fix {
        Fix::ReduceBatch => batch(step, incident),
        Fix::ReduceInput => input(step, incident),
        Fix::ReduceContext => context(step, incident),
        Fix::AdjustReservation => reservation(step, cause, incident),
        Fix::MoreMemory => memory(step, incident),
        Fix::FewerWorkers => workers(step, incident),
        Fix::MixedPrecision | Fix::SmallerDtype => precision(step, incident),
        Fix::GradientCheckpointing => {
            step.code = switch_on(incident, Key::Checkpointing).or(step.code.take())
        }
        Fix::AllocatorConfig => allocator(step, incident),
        Fix::FreeDevice => other_process(step, incident),
        Fix::CpuOffload => gpu_layers(step, incident),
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
        _ => {}
    }
    // A spelling with a number to fill in is printed with a placeholder when the log gives none.
    step.code = step.code.take().map(|code| code.replace(spelling::VALUE, "N"));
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

/// By how much to divide: 2, or more where one tensor alone is a large part of the capacity.
fn divisor(incident: &Incident) -> u64 {
    let share = incident.share_of_capacity(incident.requested()).unwrap_or(0.0);
    ((share * 4.0).ceil() as u64).clamp(2, 1 << 20).next_power_of_two()
}

fn batch(step: &mut Step, incident: &Incident) {
    if incident.is_serving() && incident.framework != Framework::LlamaCpp {
        step.action = tr!("run fewer requests at once", "减少同时处理的请求数");
        let now = incident
            .settings
            .count(Key::Concurrency)
            .or(incident.bytes(Field::Wanted).filter(|_| incident.is(Kind::WarmUp)));
        if let Some(count) = incident.bytes(Field::Fits).or(now.map(|now| (now / 2).max(1))) {
            set(step, incident, Key::Concurrency, count);
        }
        return;
    }
    let key = incident.batch_key();
    if key == Key::EvalBatch {
        step.code = step.code.take().map(|code| code.replace("train_batch", "eval_batch"));
    }
    let is_training = incident.is_training() == Some(true);
    let Some(now) = incident.batch().filter(|&now| now > 1) else {
        if is_training {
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
    if !is_training {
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

fn input(step: &mut Step, incident: &Incident) {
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

fn context(step: &mut Step, incident: &Incident) {
    let is_about_length = incident.is(Kind::ContextTooLong);
    let now = incident
        .bytes(Field::Wanted)
        .filter(|_| is_about_length)
        .or(incident.settings.count(Key::Context));
    let scaled = || {
        Some(
            (now? as f64 * share(incident.bytes(Field::Room)?, incident.requested()?)) as u64 / 256
                * 256,
        )
    };
    if let Some(fits) = incident.bytes(Field::Fits).filter(|&fits| is_about_length && fits > 0) {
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

/// The knob cuts both ways: up when the reservation is what is too small, down when the rest is.
fn reservation(step: &mut Step, cause: Cause, incident: &Incident) {
    let is_up = matches!(cause, Cause::KvCache | Cause::MemoryCap)
        || incident.device == Some(DeviceKind::Mps);
    step.direction = Some(if is_up { Direction::Up } else { Direction::Down });
    let now = incident.settings.number(Key::Fraction).filter(|share| (0.0..=1.0).contains(share));
    let free_share = incident
        .share_of_capacity(incident.bytes(Field::Free))
        .filter(|_| incident.is(Kind::StartupShare));
    let new = if is_up {
        now.map_or(0.95, |now| if now < 0.85 { 0.9 } else { now.max(0.95) })
    } else {
        free_share.map_or(now.unwrap_or(0.9) - 0.1, |free| free - 0.03)
    };
    let new = ((new * 100.0 + 0.01).floor() / 100.0).max(0.05);
    step.action = match (is_up, now) {
        _ if incident.device == Some(DeviceKind::Mps) => tr!(
            "lift the watermark; the Mac will swap, and may hang",
            "取消水位上限；Mac 会使用交换空间，可能卡死"
        ),
        (true, Some(now)) => tr!(
            "raise the share of the device from {now} to {new}",
            "把显存比例从 {now} 提高到 {new}"
        ),
        (true, None) => {
            tr!("raise the share of the device that the job may take", "提高任务可使用的显存比例")
        }
        (false, Some(now)) => tr!(
            "lower the share of the device from {now} to {new} (an estimate)",
            "把显存比例从 {now} 降到 {new}（估计值）"
        ),
        (false, None) => tr!("reserve less of the device up front", "减少预先占用的显存"),
    };
    if incident.framework == Framework::Paddle && is_up {
        step.code = Some("export FLAGS_gpu_memory_limit_mb=0".to_owned());
    } else if incident.device == Some(DeviceKind::Mps) {
        step.code = Some("export PYTORCH_MPS_HIGH_WATERMARK_RATIO=0.0".to_owned());
    } else {
        set(step, incident, Key::Fraction, new);
    }
}

fn memory(step: &mut Step, incident: &Incident) {
    if incident.on_device() {
        step.action = tr!("use a device with more memory", "换用显存更大的设备");
        step.code = None;
        return;
    }
    let measured = incident.measured.as_ref().and_then(|measured| measured.limit);
    let ulimit = incident.machine.ulimit.as_ref().map(|&(bytes, _)| (Limit::AddressSpace, bytes));
    if let Some((kind @ (Limit::AddressSpace | Limit::Data), limit)) = measured.or(ulimit) {
        let (flag, limit) = (
            if kind == Limit::Data
                || incident
                    .machine
                    .ulimit
                    .as_ref()
                    .is_some_and(|(_, cite)| cite.quote.contains("-d"))
            {
                "-d"
            } else {
                "-v"
            },
            Bytes(limit),
        );
        step.action = tr!(
            "start the job without the ulimit of {limit}",
            "去掉 {limit} 的 ulimit 后再启动任务"
        );
        step.code = Some(format!("ulimit {flag} unlimited"));
        return;
    }
    if incident.has(Clue::SmallVm) && !incident.is(Kind::LimitKill) {
        step.action = tr!("give the virtual machine more RAM", "给虚拟机分配更多内存");
        return;
    }
    if incident.is(Kind::MachineKill) {
        step.action = tr!(
            "use a machine with more RAM, or add swap; a higher limit on the job would not help",
            "换内存更大的机器或增加 swap；提高任务限额没有用"
        );
        step.code = None;
        return;
    }
    let asked = incident.settings.word(Key::JobMemory).and_then(|text| size_in_words(text, MIB));
    // A killed job never shows how much it would have gone on to take.
    if let Some(limit) = incident.bytes(Field::Limit).or(asked) {
        let (gib, limit) = (limit.saturating_mul(2).div_ceil(GIB), Bytes(limit));
        step.action = tr!(
            "raise the limit from {limit} to {gib} GiB (an estimate)",
            "把内存限额从 {limit} 提高到 {gib} GiB（估计值）"
        );
        step.code = step.code.take().map(|code| code.replace(spelling::VALUE, &gib.to_string()));
    }
}

fn workers(step: &mut Step, incident: &Incident) {
    if incident.is(Kind::CompilerKill) {
        step.action = tr!(
            "compile fewer files at once, or install a prebuilt wheel",
            "减少并行编译数，或安装预编译的 wheel"
        );
        step.code = Some("MAX_JOBS=2".to_owned());
    } else if let Some(now) = incident.settings.count(Key::Workers) {
        let new = now / 4;
        step.action = tr!(
            "lower the workers from {now} to {new} (an estimate)",
            "把 worker 数从 {now} 降到 {new}（估计值）"
        );
        let new = if incident.uses(Library::Joblib) { new.max(1) } else { new };
        set(step, incident, Key::Workers, new);
    }
}

fn precision(step: &mut Step, incident: &Incident) {
    let has_bf16 = incident.machine.card.as_ref().is_some_and(|card| card.has_bf16)
        || incident.device == Some(DeviceKind::Tpu)
        || incident.on_host();
    if step.fix == Fix::MixedPrecision {
        let typed = switch_on(incident, Key::Bf16)
            .filter(|_| has_bf16)
            .or_else(|| switch_on(incident, Key::Fp16));
        step.code = typed.or(step.code.take());
    } else if !incident.in_model_memory() && !incident.is_loading() {
        step.code = Some("dtype=np.float32".to_owned());
    }
    // fp16 runs on every card, so it stands unless the log names one that has bf16.
    if !has_bf16 {
        step.code = step.code.take().map(|code| {
            code.replace("bfloat16", "float16").replace("bf16-", "16-").replace("bf16", "fp16")
        });
    }
}

fn allocator(step: &mut Step, incident: &Incident) {
    if incident.framework != Framework::PyTorch {
        return;
    }
    let has_segments = !incident.has(Clue::Windows)
        && incident.device != Some(DeviceKind::Hip)
        && (!incident.has(Clue::OldAllocator) || incident.device == Some(DeviceKind::Npu));
    let value = if has_segments { "expandable_segments:True" } else { "max_split_size_mb:128" };
    let backend = match incident.device {
        Some(DeviceKind::Hip) => "HIP",
        Some(DeviceKind::Npu) => "NPU",
        _ => "CUDA",
    };
    let command = if incident.has(Clue::Windows) { "set" } else { "export" };
    step.code = Some(format!("{command} PYTORCH_{backend}_ALLOC_CONF={value}"));
    if !has_segments {
        step.cost = Cost::Slower;
    }
}

fn other_process(step: &mut Step, incident: &Incident) {
    let listed =
        incident.machine.gpus.iter().flat_map(|gpu| &gpu.processes).chain(&incident.holders);
    let own = incident.own_holder();
    if let Some(largest) =
        listed.filter(|&holder| Some(holder) != own).max_by_key(|holder| holder.bytes)
    {
        let (pid, size) = (largest.pid, Bytes(largest.bytes));
        step.action = tr!(
            "stop process {pid}, which holds {size}, if it is yours; or run elsewhere",
            "进程 {pid} 占用了 {size}，如果是你的就停掉它；否则换个地方运行"
        );
    }
    let idle = incident.machine.gpus.iter().find(|gpu| share(gpu.used, gpu.total) < 0.1);
    step.code = match idle {
        _ if !incident.on_device() => None,
        Some(gpu) if incident.machine.gpus.len() > 1 => {
            Some(format!("CUDA_VISIBLE_DEVICES={}", gpu.index))
        }
        _ => {
            step.code.take().filter(|_| incident.device.is_none_or(|kind| kind == DeviceKind::Cuda))
        }
    };
}

fn gpu_layers(step: &mut Step, incident: &Incident) {
    if incident.framework == Framework::LlamaCpp {
        step.action = tr!(
            "put fewer layers on the device, and lower the count until it loads",
            "减少放在显卡上的层数，逐步调低直到能加载"
        );
    }
}
