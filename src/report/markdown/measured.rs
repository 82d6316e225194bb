//! What `run` measured, as rows of tables.

use super::Page;
use crate::report::{bar, gauges, words};
use crate::vocab::{Bytes, Gauge, Measurements, Text, tr};

const SPARKLINE_WIDTH: usize = 40;
const MAX_PROCESSES: usize = 5;

impl Page {
    pub(super) fn measured(&mut self, measured: &Measurements) -> Vec<(Text, String)> {
        let Some((kind, limit)) = measured.limit else { return Vec::new() };
        let line = bar::sparkline(&measured.samples, limit, SPARKLINE_WIDTH);
        let seconds = measured.samples.last().map_or(0.0, |&(seconds, _)| seconds);
        let (peak, limit, name) = (Bytes(measured.peak()), Bytes(limit), kind.name());
        let own = tr!(
            "{line} {seconds:.1} s, up to {peak} of {limit}, {name}",
            "{line} {seconds:.1} s，峰值 {peak}，{name}为 {limit}",
            name
        );
        let cell = words::list([own].into_iter().chain(measured.others.and_then(gauges::others)));
        let processes: Vec<String> = measured
            .processes
            .iter()
            .take(MAX_PROCESSES)
            .map(|(_, name, bytes)| format!("{} {}", self.code(name), Bytes(*bytes)))
            .collect();
        vec![
            (words::MEASURED.into(), self.text(&cell)),
            (tr!("Largest processes", "最大的进程"), processes.join(", ")),
        ]
    }

    pub(super) fn gauges(&mut self, all: &[Gauge]) {
        if !all.is_empty() {
            self.heading(3, &super::capitalized(gauges::HEADING.into()));
            self.push("| | | |\n| --- | --- | --- |");
        }
        for gauge in all {
            let (name, peak) = (self.text(&gauges::name(gauge)), self.text(&gauges::peak(gauge)));
            let line = bar::sparkline(&gauge.samples, gauge.room(), SPARKLINE_WIDTH);
            self.push(&format!("| {name} | {peak} | {line} |"));
        }
    }
}
