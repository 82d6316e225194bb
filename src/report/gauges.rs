//! The words for what was measured of each memory.

use crate::vocab::{Bytes, Gauge, Limit, Phrase, Text, percent, tr};

pub(super) const HEADING: Phrase = Phrase::new("peak memory, as sampled", "采样到的内存峰值");

/// How the sentence on a device's other processes opens.
pub(super) const OTHERS: Phrase = Phrase::new("other processes held", "其他进程当时占用");

pub(super) fn name(gauge: &Gauge) -> Text {
    gauge.device.as_ref().map_or(gauge.limit.name().into(), Text::plain)
}

pub(super) fn peak(gauge: &Gauge) -> Text {
    let (peak, room, left) = (Bytes(gauge.peak), Bytes(gauge.room()), Bytes(gauge.left()));
    let used = percent(gauge.peak, gauge.room());
    let own = tr!(
        "{peak} of {room} ({used}%), {left} left",
        "{room} 中用了 {peak}（{used}%），还剩 {left}"
    );
    match others(gauge.others).filter(|_| gauge.limit == Limit::Device) {
        Some(others) => tr!("{own}; {others}", "{own}；{others}", own, others),
        None => own,
    }
}

pub(super) fn others(bytes: u64) -> Option<Text> {
    let (words, size) = (OTHERS, Bytes(bytes));
    (bytes > 0).then(|| tr!("{words} {size}", "{words} {size}", words))
}
