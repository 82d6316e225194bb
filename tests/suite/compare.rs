//! `whyoom compare`: several runs of one job.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{FAILURE, fix, whyoom};

fn command(batch: u64) -> String {
    format!("$ python train.py --batch_size {batch} --seed {}\n", batch + 7)
}

fn bar(step: u64) -> String {
    format!(" 10%|#| {step}/900 [01:10<02:00, 4.1it/s, loss=2.1]\n")
}

fn passed(batch: u64) -> String {
    command(batch) + "100%|#| 900/900 [03:10<00:00, 4.1it/s, loss=0.4]\nTraining completed.\n"
}

fn failed(batch: u64, mib: u64) -> String {
    command(batch) + &FAILURE.replace("96.00", &format!("{mib}.00"))
}

fn failed_after(batch: u64, steps: u64) -> String {
    command(batch) + &bar(steps) + FAILURE
}

fn folder_of(runs: &[String]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (nth, run) in runs.iter().enumerate() {
        std::fs::write(folder.path().join(format!("run{nth}.log")), run).unwrap();
    }
    folder
}

fn run_in(folder: &Path, args: &[&str]) -> (Option<i32>, String) {
    let output = whyoom().current_dir(folder).args(args).output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

fn text(runs: &[String]) -> (Option<i32>, String) {
    run_in(folder_of(runs).path(), &["compare", "."])
}

fn compare(runs: &[String]) -> Value {
    serde_json::from_str(&run_in(folder_of(runs).path(), &["compare", ".", "-f", "json"]).1)
        .unwrap()
}

fn sweep() -> [String; 4] {
    [failed(64, 768), passed(8), failed(40, 480), passed(28)]
}

#[test]
fn a_sweep_gives_its_bounds_and_never_advises_less_than_what_passed() {
    let report = compare(&sweep());
    let outcomes: Vec<&Value> =
        report["runs"].as_array().unwrap().iter().map(|run| &run["outcome"]).collect();
    assert_eq!(outcomes, ["oom", "passed", "oom", "passed"]);
    assert_eq!(
        json!([report["varied"], report["largest_passed"], report["smallest_failed"]]),
        json!(["batch_size", 28, 40])
    );
    let root = &report["incidents"][0];
    assert_eq!(root["memory"]["requested"], 480 << 20);
    let code = &fix(root, "reduce-batch")["code"];
    assert!(code.as_str().unwrap().starts_with("--batch_size 28"), "{code}");
}

#[test]
fn the_table_has_only_the_settings_that_differ_and_matter() {
    let folder = folder_of(&sweep());
    let formats = [("text", "en"), ("text", "zh"), ("markdown", "en")];
    let tables = formats.map(|(format, lang)| {
        let (status, report) =
            run_in(folder.path(), &["compare", ".", "-f", format, "--lang", lang]);
        assert_eq!(status, Some(1));
        report.lines().take(12).collect::<Vec<_>>().join("\n")
    });
    insta::assert_snapshot!(tables.join("\n\n"));
}

#[test]
fn a_request_that_does_not_move_with_the_batch_is_not_its_doing() {
    let root = &compare(&[failed(32, 224), failed(4, 224)])["incidents"][0];
    assert_ne!(root["causes"][0]["id"], "activations");
    assert!(fix(root, "reduce-batch").is_null());
    // Any small tensor takes a segment of this size.
    let root = &compare(&[failed(32, 20), failed(4, 20)])["incidents"][0];
    assert!(!fix(root, "reduce-batch").is_null());
}

#[test]
fn a_failure_that_comes_later_at_a_smaller_batch_is_growth() {
    let cause = |runs| compare(runs)["incidents"][0]["causes"][0]["id"].clone();
    let (later, alike) =
        ([failed_after(32, 21), failed_after(8, 85)], [failed_after(32, 3), failed_after(8, 3)]);
    assert_eq!(cause(&later), "retention");
    assert_ne!(cause(&alike), "retention");
}

#[test]
fn a_run_that_was_cut_off_or_failed_otherwise_did_not_pass() {
    let crashed = command(16) + "Traceback (most recent call last):\nKeyError: 'labels'\n";
    let report = compare(&[command(24) + &bar(90), crashed, failed(40, 480), String::new()]);
    assert_eq!(report["runs"][0]["outcome"], "unknown");
    assert_eq!(report["runs"][1]["outcome"], "error");
    assert_eq!(report["runs"][3]["outcome"], "unknown");
    assert!(report["largest_passed"].is_null());
}

#[test]
fn it_says_when_there_is_nothing_to_compare() {
    let says = |runs: &[String], status, words| {
        let (found, report) = text(runs);
        assert!(found == Some(status) && report.contains(words), "{found:?}: {report}");
    };
    says(&[failed(8, 96)], 1, "only one run");
    says(&[failed(8, 96), passed(4).replace("train.py", "render.py")], 1, "share no job");
    says(&[passed(4), passed(8)], 0, "no log shows that memory ran out");
    assert_eq!(text(&[]).0, Some(2));
}

#[test]
fn with_no_argument_it_is_the_name_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(folder.path(), &["compare"]).0, Some(2));
    std::fs::write(folder.path().join("compare"), FAILURE).unwrap();
    let (status, report) = run_in(folder.path(), &["compare"]);
    assert!(status == Some(1) && report.starts_with("out of memory on GPU 0"), "{report}");
}

#[test]
fn a_wide_table_gives_up_its_last_settings() {
    let with = |run: String, size| {
        run.replace("--seed", &format!("--first_unusual_option {size} --second_unusual_option {size} --third_unusual_option {size} --seed"))
    };
    let (_, report) = text(&[with(passed(8), 1), with(failed(16, 96), 2)]);
    let heading = report.lines().next().unwrap();
    assert!(heading.len() <= 80 && heading.contains("batch_size"), "{report}");
    assert!(report.contains("the other settings that differ (1)"), "{report}");
}
