//! The sums that a report shows.

use crate::facts::{Ledger, Variable};
use crate::memory::{Basis, Dimension, Need, Shape};
use crate::vocab::{Bytes, Phrase, Text, percent, tr};

/// `7.6 B parameters × 2 bytes = 14.19 GiB`.
pub(crate) fn sum(Need { bytes, parameters, bytes_each, devices, basis }: Need) -> Text {
    let (size, wide) = (Bytes(bytes), Bytes(bytes.saturating_mul(2)));
    let product = by_parameter(parameters as f64, bytes_each, devices);
    let sum = tr!("{product} = {size}", "{product} = {size}", product);
    match basis {
        Basis::Stated => tr!("the weights take {size}", "权重占 {size}"),
        Basis::Counted => sum,
        Basis::AssumedType => tr!("{sum} ({wide} in fp32)", "{sum}（fp32 下为 {wide}）", sum),
        Basis::Zero { stage, devices } => tr!(
            "{sum} on each of {devices} devices under ZeRO-{stage}",
            "{sum}（ZeRO-{stage}，{devices} 张卡中的每一张）",
            sum
        ),
    }
}

/// `7.6 B parameters × 2 bytes ÷ 4 devices`.
pub(crate) fn by_parameter(count: f64, each: f64, devices: u64) -> Text {
    let (count, bytes) = (in_words(count), if each == 1.0 { "byte" } else { "bytes" });
    let split = if devices > 1 {
        tr!(" ÷ {devices} devices", " ÷ {devices} 张卡")
    } else {
        Text::default()
    };
    tr!(
        "{count} parameters × {each} {bytes}{split}",
        "{count}参数 × {each} 字节{split}",
        count,
        split
    )
}

fn in_words(count: f64) -> Text {
    let en = match count {
        ..1e7 => format!("{:.1} M", count / 1e6),
        ..1e9 => format!("{:.0} M", count / 1e6),
        _ => format!("{:.2} B", count / 1e9),
    };
    let zh = match count {
        ..1e8 => format!("{:.0} 万", count / 1e4),
        ..1e9 => format!("{:.2} 亿", count / 1e8),
        _ => format!("{:.1} 亿", count / 1e8),
    };
    Text { en, zh }
}

/// `96 MiB =  48 (batch) × 128 (tokens) × 4096 (feed-forward) × 4 bytes`.
pub(super) fn factors(ledger: &Ledger, shape: &Shape) -> Text {
    let named = shape.factors.iter().map(|&(count, dimension)| {
        let name = name(dimension);
        tr!("{count} ({name})", "{count}（{name}）", name)
    });
    let (factors, size) = (Text::join(named, " × "), shape.element_size);
    let request = Bytes(ledger.requested.unwrap_or_default());
    tr!("{request} = {factors} × {size} bytes", "{request} = {factors} × {size} 字节", factors)
}

fn name(dimension: Dimension) -> Phrase {
    match dimension {
        Dimension::Batch => Phrase::new("batch", "batch"),
        Dimension::Tokens | Dimension::ShiftedTokens => Phrase::new("tokens", "token"),
        Dimension::Heads => Phrase::new("heads", "注意力头"),
        Dimension::Vocab => Phrase::new("vocabulary", "词表"),
        Dimension::Hidden => Phrase::new("hidden", "隐藏维度"),
        Dimension::Ffn => Phrase::new("feed-forward", "前馈维度"),
        Dimension::Fused => Phrase::new("gate and up", "gate 与 up"),
    }
}

/// What a variable holds.
pub(super) fn holding(Variable { name, items, bytes, graph, .. }: &Variable) -> Text {
    let size = Bytes(*bytes);
    let held = match items {
        Some(count @ 2..) => {
            tr!("{name} holds {size} in {count} items", "{name} 的 {count} 个元素占用了 {size}")
        }
        _ => tr!("{name} holds {size}", "{name} 占用了 {size}"),
    };
    match graph.map(|saved| percent(saved, *bytes)) {
        Some(part @ 1..) => {
            tr!("{held}, {part}% of it in autograd graphs", "{held}，其中 {part}% 是计算图", held)
        }
        _ => held,
    }
}
