//! A budget and a plan in words, for every form of a report.

use super::words;
use crate::causes;
use crate::fixes::{Outlook, Plan, Step};
use crate::memory::{Assumed, Budget, Holding, Optimizer, Parts, Setup};
use crate::vocab::{Bytes, Phrase, Text, tr};

/// A part below this share of the whole gets no line.
const NEGLIGIBLE: f64 = 0.005;

pub(super) const PLAN: Phrase = Phrase::new("plan: ", "方案：");

pub(super) struct Row {
    pub(super) holding: Holding,
    pub(super) name: Phrase,
    pub(super) bytes: f64,
    /// How it comes about.
    pub(super) sum: Text,
}

/// What the device holds at the peak.
pub(super) fn rows(budget: &Budget) -> Vec<Row> {
    let parts = budget.parts();
    let shown = parts.each().into_iter().filter(|&(_, bytes)| bytes > parts.total() * NEGLIGIBLE);
    shown
        .map(|(holding, bytes)| Row {
            holding,
            name: name(holding),
            bytes,
            sum: sum(holding, bytes, budget),
        })
        .collect()
}

fn name(holding: Holding) -> Phrase {
    match holding {
        Holding::Weights => Phrase::new("weights", "权重"),
        Holding::Gradients => Phrase::new("gradients", "梯度"),
        Holding::Optimizer => Phrase::new("optimizer", "优化器状态"),
        Holding::Activations => Phrase::new("activations", "激活值"),
        Holding::Logits => Phrase::new("logits", "logits"),
        Holding::Cache => Phrase::new("KV cache", "KV 缓存"),
        Holding::Other => Phrase::new("other", "其他"),
    }
}

/// The counts that a part grows with, times what is left for each.
fn sum(holding: Holding, bytes: f64, budget: &Budget) -> Text {
    let setup = budget.setup();
    let (model, training, tokens) = (&setup.model, setup.training(), setup.tokens());
    let (sequences, predicted) =
        training.map_or((setup.batch as f64, tokens), |own| setup.rows(own));
    let (layers, vocab) = (model.layers as f64, model.vocab as f64);
    let by_parameter = |count: f64| {
        causes::by_parameter(
            count,
            figure(bytes * setup.split(holding) as f64 / count),
            setup.split(holding),
        )
    };
    match (holding, training) {
        (Holding::Weights, _)
            if let Some(kept) = setup.layers_on_device().filter(|&kept| kept < model.layers) =>
        {
            let each = Bytes::about(bytes / kept as f64);
            tr!("{kept} of {layers} layers × {each}", "{layers} 层中的 {kept} 层 × {each}")
        }
        (Holding::Weights, _) => by_parameter(model.parameters as f64),
        (Holding::Gradients | Holding::Optimizer, Some(own)) => by_parameter(setup.trained(own)),
        (Holding::Activations, Some(_)) if layers == 0.0 => {
            let each = Bytes::about(bytes / sequences);
            tr!("{sequences} images × {each}", "{sequences} 张图 × {each}")
        }
        (Holding::Activations, Some(_)) => {
            let each = Bytes::about(bytes / sequences / tokens / layers);
            tr!(
                "{sequences} × {tokens} tokens × {layers} layers × {each}",
                "{sequences} × {tokens} token × {layers} 层 × {each}"
            )
        }
        (Holding::Activations, None) => tr!("of one layer at a time", "同一时刻只有一层"),
        (Holding::Logits, Some(own)) if !own.chunks_loss => {
            let each = figure(bytes / sequences / predicted / vocab);
            tr!(
                "{sequences} × {predicted} tokens × {vocab} words × {each} bytes",
                "{sequences} × {predicted} token × 词表 {vocab} × {each} 字节"
            )
        }
        (Holding::Logits, _) => tr!("of one chunk of tokens at a time", "同一时刻只有一块 token"),
        (Holding::Cache, _) => {
            let (all, each) = (sequences * tokens, Bytes::about(bytes / sequences / tokens));
            tr!("{all} tokens × {each}", "{all} token × {each}")
        }
        _ if budget.unexplained > bytes / 2.0 => {
            tr!("what the log shows beyond these", "日志显示的、上述之外的占用")
        }
        (_, Some(_)) => tr!("copies of weights, and buffers", "权重的副本和缓冲区"),
        (_, None) => tr!("the engine's own working memory", "引擎自身的工作显存"),
    }
}

fn figure(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// `needs 31.2 GiB (29.6 GiB to 32.8 GiB)`.
pub(super) fn needs(budget: &Budget) -> Text {
    let [low, high] = budget.interval(Parts::total).map(Bytes::about);
    let needed = Bytes::about(budget.needed());
    match budget.is_whole() {
        true => tr!("needs {needed} ({low} to {high})", "需要 {needed}（{low} 至 {high}）"),
        false => tr!("needs {needed} before any input", "还没有输入就需要 {needed}"),
    }
}

/// `23.1 GiB to use`.
pub(super) fn room(budget: &Budget) -> Text {
    let size = Bytes::about(budget.limit());
    match budget.limit() < budget.room {
        true => tr!("{size} for the engine", "引擎可用 {size}"),
        false => tr!("{size} to use", "可用 {size}"),
    }
}

pub(super) fn assumed(budget: &Budget) -> Option<Text> {
    let all = words::list(assumptions(budget));
    (!all.en.is_empty()).then(|| tr!("assumed: {all}", "假设：{all}", all))
}

pub(super) fn assumptions(budget: &Budget) -> impl Iterator<Item = Text> {
    budget.assumed.iter().map(|&assumed| assumption(assumed, budget.setup()))
}

fn assumption(assumed: Assumed, setup: &Setup) -> Text {
    let (batch, length, bits) = (setup.batch, setup.length, setup.weight_bytes * 8.0);
    match assumed {
        Assumed::Dimensions => {
            let name = setup.model.name();
            tr!("the layers of {name}", "结构与 {name} 相同")
        }
        Assumed::Training => tr!("training", "用于训练"),
        Assumed::Batch => tr!("a batch of {batch}", "batch 为 {batch}"),
        Assumed::Length if setup.reads_images() => {
            tr!("images of {length} pixels", "图像边长 {length}")
        }
        Assumed::Length => tr!("{length} tokens", "{length} 个 token"),
        Assumed::Prompt => tr!("a short prompt", "提示词很短"),
        Assumed::Devices => {
            let devices = setup.devices;
            tr!("{devices} devices", "{devices} 张卡")
        }
        Assumed::WeightType => tr!("{bits}-bit weights", "{bits} 位权重"),
        Assumed::Bits => tr!("a Q4_K_M file", "Q4_K_M 量化文件"),
        Assumed::Attention if setup.is_eager => tr!("plain attention", "普通注意力"),
        Assumed::Attention => tr!("fused attention", "融合注意力"),
        Assumed::Head if setup.training().is_some_and(|own| own.predicts_words) => {
            tr!("masked words", "掩码语言建模")
        }
        Assumed::Head => tr!("a classifier", "分类任务"),
        Assumed::Optimizer
            if setup.training().is_some_and(|own| own.optimizer == Optimizer::Adam) =>
        {
            tr!("fused Adam", "融合 Adam")
        }
        Assumed::Optimizer => Text::plain("Adam"),
        Assumed::Adapters => Text::plain("LoRA"),
        Assumed::Checkpoints => tr!("checkpointing", "梯度检查点"),
        Assumed::Autocast => tr!("mixed precision", "混合精度"),
    }
}

/// What a plan comes to, on one line.
pub(super) fn verdict(plan: &Plan) -> Text {
    let needed = Bytes::about(plan.needed);
    let verdict = match plan.outlook {
        Outlook::Fits { .. } if plan.guesses_input => tr!(
            "at the assumed batch and length this should fit, in about {needed}",
            "按假设的 batch 和长度，这样应该放得下，约需 {needed}"
        ),
        Outlook::Fits { .. } => {
            tr!("this should fit, in about {needed}", "这样应该放得下，约需 {needed}")
        }
        Outlook::TooLarge { .. } if plan.steps.is_empty() => {
            tr!("nothing makes it fit on this device alone", "只靠这张卡，怎样都放不下")
        }
        Outlook::TooLarge { .. } => tr!(
            "nothing makes it fit on this device alone; the least is {needed}",
            "只靠这张卡，怎样都放不下；最少也需 {needed}"
        ),
    };
    Text::join([PLAN.into(), verdict], "")
}

/// The devices that would do, for a job that nothing makes fit.
pub(super) fn outlook(plan: &Plan) -> Option<Text> {
    let Outlook::TooLarge { card, devices } = plan.outlook else { return None };
    let card = card.map(|card| tr!("one {card}", "一张 {card}"));
    let devices = devices.map(|count| {
        tr!(
            "{count} such devices with the model split across them",
            "{count} 张这样的卡（切分模型）"
        )
    });
    let ways = card
        .into_iter()
        .chain(devices)
        .reduce(|one, other| tr!("{one}, or {other}", "{one}，或 {other}", one, other))?;
    Some(tr!("as it is, it takes {ways}", "不改设置的话，需要{ways}", ways))
}

/// `saves 4.2 GiB, slower`.
pub(super) fn worth(step: &Step) -> Text {
    let saves = step.saves.map(Bytes::about).map(|size| tr!("saves {size}", "节省 {size}"));
    words::list(saves.into_iter().chain([words::cost_name(step.cost).into()]))
}
