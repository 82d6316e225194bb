//! Several runs as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::{Incident, incident, masked, setting_value, visit_strings, write};
use crate::report::{self, Style};
use crate::vocab::{self, Outcome};

#[derive(Serialize)]
struct Comparison<'a> {
    schema: u32,
    version: &'static str,
    runs: Vec<Run<'a>>,
    /// The setting that the next two are of.
    varied: Option<&'a str>,
    largest_passed: Option<Value>,
    smallest_failed: Option<Value>,
    /// What the runs show together, or why they are not compared.
    findings: Vec<String>,
    /// Of the failed run that came nearest to fitting.
    incidents: Vec<Incident>,
    notes: Vec<&'a str>,
    masked: usize,
}

#[derive(Serialize)]
struct Run<'a> {
    file: &'a str,
    outcome: Outcome,
    /// Those that differ between the runs.
    settings: BTreeMap<&'a str, Value>,
    /// How many it is known to have finished.
    steps: u64,
    requested: Option<u64>,
    /// False for a run of another job, which is not compared.
    compared: bool,
}

pub(in crate::report) fn render_comparison(
    comparison: &report::Comparison,
    style: &Style,
) -> String {
    let report::Comparison { runs, findings, report } = comparison;
    let number = |number| setting_value(&vocab::Value::Number(number));
    let runs = runs.iter().enumerate().map(|(nth, run)| {
        let settings = run.settings.iter().filter(|(name, _)| findings.differing.contains(name));
        Run {
            file: &run.file,
            outcome: run.outcome,
            settings: settings.map(|(name, value)| (name.as_str(), setting_value(value))).collect(),
            steps: run.steps,
            requested: run.requested,
            compared: !findings.strangers.contains(&nth),
        }
    });
    let mut value = serde_json::json!(Comparison {
        schema: 1,
        version: env!("CARGO_PKG_VERSION"),
        runs: runs.collect(),
        varied: findings.varied.as_deref(),
        largest_passed: findings.largest_passed.map(number),
        smallest_failed: findings.smallest_failed.map(number),
        findings: comparison
            .sentences(usize::MAX)
            .iter()
            .map(|text| text.get(style.lang).to_owned())
            .collect(),
        incidents: report.incidents.iter().map(|found| incident(found, style.lang)).collect(),
        notes: report.notes.iter().map(|note| note.get(style.lang)).collect(),
        masked: 0,
    });
    let mut mask = report.mask(style);
    visit_strings(&mut value["runs"], &mut |text| mask.learn(text));
    write(&masked(value, mask), style)
}
