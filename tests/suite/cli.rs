//! Flags, exit statuses and bad input.

use std::process::Stdio;

use crate::common::{FAILURE, process, stdout, whyoom};

fn stderr(output: &std::process::Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn the_status_tells_findings_from_trouble() {
    whyoom().write_stdin("all is well\n").assert().code(0);
    whyoom().arg("-").write_stdin(FAILURE).assert().code(1);
    whyoom().arg("--no-such-flag").assert().code(2);
}

#[test]
fn empty_input_has_its_own_hint() {
    let text = stdout(&[], "");
    assert!(["2>&1", "pipefail", "dmesg"].iter().all(|hint| text.contains(hint)), "{text}");
    assert!(stdout(&[], "all is well\n").contains("traceback"));
}

#[test]
fn a_missing_file_is_named_and_the_others_are_read() {
    let output = whyoom().args(["absent.log", "fixtures/quickstart.log"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("absent.log: "));
    assert!(output.stdout.starts_with(b"out of memory"));
}

#[test]
fn an_archive_that_cannot_be_read_does_not_pass_as_healthy() {
    let output = whyoom().write_stdin(&b"\xfd7zXZ\0\0\x04"[..]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stdout).unwrap().contains("xz data"));
}

#[test]
fn the_report_is_never_written_over_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("job.log");
    std::fs::write(&log, FAILURE).unwrap();
    whyoom().arg(&log).arg("-o").arg(folder.path().join("./job.log")).assert().code(2);
    whyoom().arg(folder.path()).arg("-o").arg(&log).assert().code(2);
    let redirected =
        process().arg("-o").arg(&log).stdin(std::fs::File::open(&log).unwrap()).output().unwrap();
    assert_eq!(redirected.status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(&log).unwrap(), FAILURE);

    let report = folder.path().join("report.txt");
    whyoom().arg(&log).arg("-o").arg(&report).assert().code(1).stdout("");
    assert!(std::fs::read_to_string(report).unwrap().contains("96 MiB"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = process()
        .arg("fixtures/quickstart.log")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), stderr(&output).as_str()), (Some(1), ""));
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    assert!(!stdout(&[], FAILURE).contains('\x1b'));
    assert!(stdout(&["--color=always"], FAILURE).contains('\x1b'));
}

#[test]
fn the_locale_picks_the_language() {
    let is_chinese = |args: &[&str]| {
        let output =
            whyoom().args(args).env("LC_ALL", "zh_CN.UTF-8").write_stdin(FAILURE).output().unwrap();
        String::from_utf8(output.stdout).unwrap().contains("显存")
    };
    assert!(is_chinese(&[]) && is_chinese(&["explain", "activations"]));
    assert!(!is_chinese(&["--lang=en"]));
}

#[test]
fn an_unknown_setting_lists_the_known_ones() {
    let output = whyoom().args(["--set", "colour=red"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("batch_size, "));
    whyoom().args(["--set", "batch_size=many"]).assert().code(2);
}

#[test]
fn explain_lists_every_id_and_refuses_others() {
    let list = stdout(&["explain"], "");
    assert!(whyoom::Cause::ALL.iter().all(|cause| list.contains(cause.id())));
    assert!(whyoom::Fix::ALL.iter().all(|fix| list.contains(fix.id())));
    whyoom().args(["explain", "gremlins"]).assert().code(2);
}

#[test]
fn explain_answers_in_the_format_that_was_asked_for() {
    let json =
        |args: &[&str]| serde_json::from_str::<serde_json::Value>(&stdout(args, "")).unwrap();
    assert_eq!(json(&["-f", "json", "explain", "logits"])["fixes"][0]["id"], "reduce-batch");
    assert_eq!(
        json(&["explain", "-f", "json"])["fixes"].as_array().unwrap().len(),
        whyoom::Fix::ALL.len()
    );
    assert!(stdout(&["explain", "chunk", "-f", "markdown"], "").starts_with("### chunk"));
}

#[test]
fn completions_and_the_manual_come_from_the_arguments() {
    assert!(stdout(&["completions", "bash"], "").contains("--no-redact"));
    assert!(stdout(&["man"], "").contains(r"\-\-no\-redact"));
}

#[test]
fn secrets_are_masked_in_every_format_and_names_on_request() {
    let secret = format!("hf_{}", "aB3".repeat(11));
    let log = FAILURE
        .replace("/srv/app", "/home/someone")
        .replace("relu(hidden)", &format!("relu(fetch('{secret}'))"));
    for format in ["text", "json", "markdown"] {
        assert!(!stdout(&["-f", format, "--no-redact"], log.as_str()).contains(&secret));
    }
    let shows_name = |args: &[&str]| stdout(args, log.as_str()).contains("someone");
    assert!(shows_name(&["-f", "json"]) && shows_name(&["-f", "markdown", "--no-redact"]));
    assert!(!shows_name(&["-f", "json", "--redact"]) && !shows_name(&["-f", "markdown"]));
    assert!(stdout(&["-f", "markdown"], log.as_str()).contains("2 private items were masked"));
}

#[test]
fn a_quote_from_a_long_line_never_parts_a_secret_from_its_name() {
    for padding in 0..260 {
        let pad = "x".repeat(padding);
        let line = format!(
            "{} --password Sesame42 --{pad} --batch_size 8 --{pad} db://me:Sesame42@db {}",
            "a ".repeat(150),
            "b ".repeat(150)
        );
        let report = crate::common::analyze(format!(
            "{line} --model_name gpt2 --max_length 1024\n{FAILURE}"
        ))
        .to_string();
        assert!(report.contains("batch_size 8") && !report.contains("Sesame"), "{report}");
    }
}

#[test]
fn an_old_report_stays_until_there_is_a_new_one() {
    let report = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&report, "old ".repeat(1000)).unwrap();
    whyoom().arg("absent.log").arg("-o").arg(report.path()).assert().code(2);
    assert!(std::fs::read_to_string(&report).unwrap().starts_with("old"));
    whyoom().arg("-o").arg(report.path()).write_stdin("fine").assert().code(0);
    assert!(!std::fs::read_to_string(&report).unwrap().contains("old"));
}
