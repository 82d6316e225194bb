//! Memory over time, and who held it, as `run` and the probe measured them.

use anstyle::AnsiColor as Color;

use super::{BAR_WIDTH, Screen};
use crate::facts::{Facts, Probe};
use crate::report::{bar, gauges, remarks};
use crate::vocab::{Gauge, Measurements, Text, tr};

impl Screen<'_> {
    fn sparkline(&mut self, lead: &str, samples: &[(f64, u64)], limit: u64, label: &Text) {
        let line =
            bar::sparkline(samples, limit, BAR_WIDTH.min(self.style.width.saturating_sub(16)));
        let line = self.paint(&line, Some(Color::Blue.on_default()));
        self.out += &format!("{lead}{line}  {}\n", label.get(self.style.lang));
    }

    fn over_time(&mut self, lead: &str, samples: &[(f64, u64)], limit: u64) {
        if let Some((seconds, _)) = samples.last() {
            self.sparkline(lead, samples, limit, &Text::plain(format!("{seconds:.1} s")));
        }
    }

    pub(super) fn measured(&mut self, measured: &Measurements) {
        if let Some((_, limit)) = measured.limit {
            self.over_time("  ", &measured.samples, limit);
        }
        remarks::measured(measured).for_each(|text| self.line("  ", &text, None));
    }

    pub(super) fn probed(&mut self, probe: &Probe, Facts { ledger, measured, .. }: &Facts) {
        let steps = probe.steps.as_ref().filter(|(_, series)| series.readings.len() > 1);
        if let Some((count, series)) = steps.filter(|_| measured.is_none()) {
            let samples: Vec<(f64, u64)> = (1..)
                .zip(&series.readings)
                .map(|(nth, &bytes)| (f64::from(nth), bytes as u64))
                .collect();
            let most = samples.iter().map(|&(_, bytes)| bytes).max();
            let label = tr!("{count} steps", "{count} 步");
            self.sparkline("  ", &samples, ledger.capacity.max(most).unwrap_or(0), &label);
        }
        remarks::variables(probe).iter().for_each(|text| self.line("  ", text, None));
    }

    pub(super) fn gauges(&mut self, all: &[Gauge]) {
        if !all.is_empty() {
            self.heading(gauges::HEADING, Color::Blue);
        }
        for gauge in all {
            let (name, peak) = (gauges::name(gauge), gauges::peak(gauge));
            self.line("  ", &tr!("{name}: {peak}", "{name}：{peak}", name, peak), None);
            self.over_time("  ", &gauge.samples, gauge.room());
        }
    }
}
