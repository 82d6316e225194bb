//! The warning that a running job will reach its limit.

use crate::memory;
use crate::vocab::{Bytes, Gauge, Lang, Measurements, tr};

impl Measurements {
    /// A line for the user, if steady growth will reach the limit soon.
    pub fn warning(&self, lang: Lang) -> Option<String> {
        let ((rate, seconds), (kind, limit)) = (memory::forecast(self)?, self.limit?);
        let (rate, limit, name) = (Bytes(rate), Bytes(limit), kind.name());
        let time = if seconds < 120.0 {
            format!("{seconds:.0} s")
        } else {
            format!("{:.0} min", seconds / 60.0)
        };
        let text = tr!(
            "memory is growing by {rate} a second; at that rate it reaches {name}, {limit}, in about {time}",
            "内存每秒增长 {rate}；照此速度，约 {time} 后将达到{name}（{limit}）",
            name
        );
        Some(text.get(lang).to_owned())
    }
}

impl Gauge {
    /// A line for the user, if steady growth will fill this memory soon.
    pub fn warning(&self, lang: Lang) -> Option<String> {
        let warning = self.measurements().warning(lang)?;
        Some(self.device.as_ref().map_or(warning.clone(), |device| format!("{device}: {warning}")))
    }
}
