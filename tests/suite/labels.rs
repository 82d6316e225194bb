//! Every fixture against its label.

use serde_json::Value;
use whyoom::{Cause, Framework};

use crate::common::{Fixture, assert_none, fixtures, stdout, whyoom};

/// Sizes are printed rounded, so a label may differ by this fraction.
const TOLERANCE: f64 = 0.005;

/// A label's value, or any of a list of them.
fn choices(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn has_fact(incident: &Value, name: &str, expected: &Value) -> bool {
    let letters = |value: &Value| {
        value
            .as_str()
            .unwrap_or_default()
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    match name {
        "framework" | "resource" | "phase" | "status" | "occurrences" => {
            incident[name] == *expected
        }
        "device_index" => incident["device"]["index"] == *expected,
        "operator" => letters(&incident[name]).contains(&letters(expected)),
        _ => incident["memory"][name]
            .as_f64()
            .zip(expected.as_f64())
            .is_some_and(|(found, bytes)| (found - bytes).abs() <= TOLERANCE * bytes),
    }
}

/// The parts of a label that a report does not meet.
fn misses(label: &Value, report: &Value) -> Vec<String> {
    let root = &report["incidents"][0];
    if label["oom"] != !root.is_null() {
        return vec!["oom".to_owned()];
    }
    let facts = label["facts"].as_object().into_iter().flatten();
    let wrong = facts.filter(|(name, expected)| {
        !choices(expected).iter().any(|choice| has_fact(root, name, choice))
    });
    let advises =
        |ids: &Value| choices(&root["fixes"]).iter().any(|fix| choices(ids).contains(&fix["id"]));
    let codes: Vec<&str> =
        choices(&root["fixes"]).iter().filter_map(|fix| fix["code"].as_str()).collect();
    let is_spelled = |text: &Value| {
        codes.iter().any(|code| text.as_str().is_some_and(|text| code.contains(text)))
    };
    let verdicts = [
        ("spelled", choices(&label["spelled"]).iter().all(is_spelled)),
        ("unsaid", !choices(&label["unsaid"]).iter().any(is_spelled)),
        ("causes", choices(&label["causes"]).contains(&root["causes"][0]["id"])),
        ("fixes", advises(&label["fixes"])),
        ("never", !advises(&label["never"])),
    ];
    let unmet = verdicts.into_iter().filter(|&(key, is_met)| {
        !is_met && label[key].as_array().is_some_and(|ids| !ids.is_empty())
    });
    wrong.map(|(name, _)| name.clone()).chain(unmet.map(|(key, _)| key.to_owned())).collect()
}

fn reports(fixtures: &[Fixture]) -> Vec<Value> {
    let output = whyoom()
        .args(["--each", "--format=json"])
        .args(fixtures.iter().map(|fixture| &fixture.path))
        .output()
        .unwrap();
    let reports: Vec<Value> = output
        .stdout
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    assert_eq!(reports.len(), fixtures.len());
    reports
}

/// A label's `misses` pins what is known to be wrong, so that mending it shows up too.
#[test]
fn every_fixture_gets_its_label() {
    let fixtures = fixtures();
    assert_none(fixtures.iter().zip(reports(&fixtures)).filter_map(|(fixture, report)| {
        let known: Vec<String> =
            serde_json::from_value(fixture.label["misses"].clone()).unwrap_or_default();
        let found = misses(&fixture.label, &report);
        (found != known).then(|| format!("{}: misses {found:?}, pinned {known:?}", fixture.name))
    }));
}

#[test]
fn every_report_meets_the_schema() {
    let schema =
        jsonschema::validator_for(&serde_json::from_str(&stdout(&["schema"], "")).unwrap())
            .unwrap();
    let mut reports = reports(&fixtures());
    assert_none(
        reports.iter().flat_map(|report| schema.iter_errors(report)).map(|error| error.to_string()),
    );
    reports[0]["incidents"][0]["status"] = "unheard-of".into();
    assert!(!schema.is_valid(&reports[0]));
}

#[test]
fn every_cause_has_a_fixture_where_it_comes_first_and_a_near_miss() {
    let fixtures = fixtures();
    let first_cause = |name: String| {
        let fixture = fixtures
            .iter()
            .find(|fixture| fixture.name == name)
            .unwrap_or_else(|| panic!("no {name}"));
        whyoom::analyze(fixture.text.as_bytes()).incidents()[0]
            .causes()
            .next()
            .map(|(cause, _)| cause)
    };
    assert_none(Cause::ALL.iter().filter_map(|&cause| {
        let is_told_apart = first_cause(format!("causes/{cause}")) == Some(cause)
            && first_cause(format!("causes/{cause}-near-miss")) != Some(cause);
        (!is_told_apart).then(|| cause.to_string())
    }));
}

#[test]
fn every_framework_has_a_failure_and_a_near_miss() {
    let fixtures = fixtures();
    assert_none(Framework::ALL.iter().filter_map(|framework| {
        let has = |oom: bool| {
            fixtures.iter().any(|fixture| {
                fixture.name.starts_with(&format!("dialects/{framework}/"))
                    && fixture.label["oom"] == oom
            })
        };
        (!has(true) || !has(false)).then(|| framework.to_string())
    }));
}

#[test]
fn every_incident_has_a_cause_with_evidence_and_a_fix() {
    let fixtures = fixtures();
    assert_none(fixtures.iter().zip(reports(&fixtures)).filter_map(|(fixture, report)| {
        let root = &report["incidents"][0];
        let is_whole = root["causes"][0]["evidence"][0]["text"].is_string()
            && root["fixes"][0]["summary"].is_string();
        (!root.is_null() && !is_whole).then(|| fixture.name.clone())
    }));
}
