//! Each of the budget's moves as a fix, by an option that does just what the move does.

use super::prelude::*;
use super::spell::{spell, spell_by};
use super::{adjust_reservation, reduce_batch, smaller_dtype};
use crate::memory::{Engine, Move, Optimizer, Setup, Work};
use crate::tools::{Row, Takes, Words};

pub(super) fn fix_for(one: Move, setup: &Setup) -> Fix {
    match one {
        Move::FuseAttention => Fix::EfficientAttention,
        Move::RaiseShare(_) => Fix::AdjustReservation,
        Move::Batch { .. } => Fix::ReduceBatch,
        Move::ChunkLoss => Fix::Chunk,
        Move::Checkpoint => Fix::GradientCheckpointing,
        Move::FuseOptimizer | Move::Lighten(_) => Fix::LighterOptimizer,
        Move::Shard => Fix::ShardModel,
        Move::Offload | Move::Layers(_) => Fix::CpuOffload,
        Move::Length(_) if length_key(setup) == Key::Context => Fix::ReduceContext,
        Move::Length(_) => Fix::ReduceInput,
        Move::Autocast => Fix::MixedPrecision,
        Move::Narrow => Fix::SmallerDtype,
        Move::Adapt => Fix::TrainFewerParams,
        Move::Quantize | Move::QuantizeCache | Move::SwapCheckpoint => Fix::Quantize,
    }
}

/// `None` if the job's user cannot make it.
pub(super) fn step_for(one: Move, setup: &Setup, facts: &Facts, memory: &Memory) -> Option<Step> {
    let job = &facts.job;
    let mut step = Step::new(fix_for(one, setup), Cause::Activations);
    describe(one, setup, &mut step, facts, memory);
    let lead = step.changes[0];
    if one == Move::SwapCheckpoint {
        return Some(step);
    }
    if matches!(one, Move::Adapt | Move::Quantize)
        && setup.training().is_some()
        && !setup.takes_adapters()
    {
        step.remark((one == Move::Adapt).then(|| {
            tr!(
                "name their target_modules, for which PEFT has no default here",
                "需指定 target_modules：PEFT 对这个模型没有默认值"
            )
        }));
        return Some(step).filter(|step| step.is_in_reach(facts));
    }
    match job.way_among(&[lead], |row| does_only(one, row)) {
        // The job's way is another recipe, or frozen layers, which the fix's own words cover.
        Way::Unknown if matches!(one, Move::Adapt | Move::Quantize) => {
            step.action = super::remedy(step.fix).page.action.into();
            spell(&mut step, facts)
        }
        way => spell_by(&mut step, way, facts),
    }
    .ok()?;
    let is_exact = step.spelled.as_ref().is_none_or(|spelled| !spelled.code.contains("<half>"));
    Some(step).filter(|step| is_exact && step.is_in_reach(facts))
}

/// Whether an option makes the move, and is not some other way to the same fix.
fn does_only(one: Move, row: &Row) -> bool {
    let words = match row.words {
        Words::Refusal(_) => return true,
        Words::Name(name, Takes::Value(value)) => format!("{name} {value}").to_ascii_lowercase(),
        Words::Code(code) => code.to_ascii_lowercase(),
        _ => String::new(),
    };
    let is_scaled = matches!(row.words.takes(), Some(Takes::Half | Takes::Double));
    match one {
        Move::Layers(_) => is_scaled,
        Move::Lighten(Optimizer::EightBit) => words.contains("8bit"),
        Move::Lighten(_) => words.contains("adafactor"),
        _ => !is_scaled && row.action.is_none(),
    }
}

fn length_key(setup: &Setup) -> Key {
    match setup.work {
        _ if setup.reads_images() => Key::Resolution,
        Work::Runs(running) if running.engine != Engine::Plain => Key::Context,
        _ => Key::SeqLen,
    }
}

/// Gives a step the changes and the words of its move, where they are not the fix's usual ones.
fn describe(one: Move, setup: &Setup, step: &mut Step, facts: &Facts, memory: &Memory) {
    let (now, layers) =
        (facts.job.count(length_key(setup)).unwrap_or(setup.length), setup.model.layers);
    let (change, action) = match one {
        Move::Batch { new, most, .. } => {
            let basis = match most > new {
                true => tr!(" (at most {most} would fit)", "（最多放得下 {most}）"),
                false => tr!(" (the most that fits)", "（放得下的最大值）"),
            };
            return reduce_batch::lower(step, setup.batch, new, basis, facts);
        }
        Move::RaiseShare(share) => return adjust_reservation::raise(step, share, facts),
        Move::Narrow => return smaller_dtype::load_narrow(step, memory),
        Move::Autocast => return (super::remedy(step.fix).adapt)(step, facts, memory),
        Move::FuseAttention | Move::Checkpoint => return,
        Move::Adapt => (
            on(Key::Lora),
            tr!(
                "train adapters (LoRA) in place of the weights",
                "只训练适配器（LoRA），不训练原权重"
            ),
        ),
        Move::SwapCheckpoint => (
            For(step.fix),
            tr!(
                "serve a 4-bit checkpoint of the model, such as AWQ or GPTQ",
                "改用该模型的 4 位量化版本（如 AWQ 或 GPTQ）"
            ),
        ),
        Move::ChunkLoss => (ChunkLoss, tr!("compute the loss in chunks", "分块计算 loss")),
        Move::FuseOptimizer => {
            step.cost = Cost::Free;
            (
                UpdateInPlace,
                tr!("update without a temporary copy of the state", "更新时不再生成状态的临时副本"),
            )
        }
        Move::Lighten(Optimizer::EightBit) => {
            (For(step.fix), tr!("keep Adam's state in 8 bits", "把 Adam 的状态存为 8 位"))
        }
        Move::Lighten(_) => (
            For(step.fix),
            tr!("use Adafactor, which keeps almost no state", "改用几乎没有状态的 Adafactor"),
        ),
        Move::Shard => {
            let devices = setup.devices;
            (
                on(Key::Sharded),
                tr!(
                    "split the weights and their state across the {devices} devices",
                    "把权重及其状态切分到 {devices} 张卡上"
                ),
            )
        }
        Move::Offload => {
            (on(Key::Offload), tr!("keep the optimizer's state in RAM", "把优化器状态放到内存里"))
        }
        Move::Layers(kept) => {
            step.count = Some(kept);
            (
                For(step.fix),
                tr!(
                    "put {kept} of the {layers} layers on the device",
                    "把 {layers} 层中的 {kept} 层放在显卡上"
                ),
            )
        }
        Move::Length(new) => {
            let (key, new) = (length_key(setup), new / facts.job.slots());
            let action = match key {
                Key::Resolution => {
                    tr!("lower the resolution from {now} to {new}", "把分辨率从 {now} 降到 {new}")
                }
                Key::Context => {
                    tr!("limit the context to {new} tokens", "把上下文长度限制在 {new} 个 token")
                }
                _ => tr!(
                    "shorten sequences from {now} to {new} tokens",
                    "把序列长度从 {now} 缩短到 {new}"
                ),
            };
            (Change::count(key, new), action)
        }
        Move::QuantizeCache => {
            (QuantizeCache, tr!("keep the KV cache in 8 bits", "KV 缓存改用 8 位"))
        }
        Move::Quantize => {
            let bits = setup.after(&[one]).bits.unwrap_or_default().floor();
            (
                on(Key::Quantized),
                tr!("quantize the weights to {bits} bits", "把权重量化到 {bits} 位"),
            )
        }
    };
    (step.changes, step.action) = (vec![change], action);
}
