//! `whyoom run` on real child processes. The ones that use memory are Python.

use std::process::{Output, Stdio};

use rustix::process::Signal;
use serde_json::Value;

use crate::common::{FAILURE, process, whyoom};
use crate::terminal::{self, read_until, send};

fn shell(script: &str) -> Output {
    whyoom().args(["run", "--", "sh", "-c", script]).output().unwrap()
}

/// Runs Python in 300 MiB of address space. Returns its standard error and the root incident.
fn under_ulimit(code: &str) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    let job = ["--", "sh", "-c", "ulimit -v 307200; exec python3 -c \"$0\"", code];
    let output =
        whyoom().args(["run", "--format=json", "-o"]).arg(&path).args(job).output().unwrap();
    let report: Value =
        std::fs::read(path).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
    (String::from_utf8(output.stderr).unwrap(), report["incidents"][0].clone())
}

#[test]
fn a_steady_leak_is_retention_and_is_warned_of_once() {
    let (stderr, incident) = under_ulimit(
        "import time\nkept = []\nwhile True: kept.append(bytearray(1 << 20)); time.sleep(0.03)",
    );
    assert_eq!(incident["causes"][0]["id"], "retention", "{incident}");
    assert_eq!(incident["measured"]["limit_kind"], "address-space");
    assert_eq!(incident["memory"]["limit"], 300 << 20);
    assert_eq!(stderr.matches("memory is growing").count(), 1, "{stderr}");
}

#[test]
fn one_huge_request_is_not() {
    let (_, incident) = under_ulimit("import time; time.sleep(1); bytearray(1 << 32)");
    assert_eq!(incident["causes"][0]["id"], "memory-cap", "{incident}");
}

#[test]
fn a_thread_that_cannot_start_under_a_ulimit_is_suspected() {
    let code = "import threading, time\ntime.sleep(1)\nthreading.stack_size(1 << 30)\nthreading.Thread().start()";
    let (_, incident) = under_ulimit(code);
    assert_eq!([&incident["status"], &incident["causes"][0]["id"]], ["suspected", "memory-cap"]);
}

#[test]
fn a_climb_that_levels_off_is_silent() {
    let code = "import time\nkept = []\nfor _ in range(240): kept.append(bytearray(1 << 20)); time.sleep(0.002)\ntime.sleep(6)";
    assert_eq!(under_ulimit(code), (String::new(), Value::Null));
}

#[test]
fn a_job_that_is_killed_by_hand_is_no_incident() {
    let output = shell("kill -9 $$");
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(137), &b""[..]));
}

#[test]
fn arguments_input_output_and_status_pass_untouched() {
    let job = [
        "run",
        "--",
        "sh",
        "-c",
        r#"cat; printf '%s\377\r' "$1"; printf err >&2; exit 3"#,
        "sh",
        "--format $HOME *",
    ];
    let output = whyoom().args(job).write_stdin("in ").output().unwrap();
    assert_eq!(output.stdout, b"in --format $HOME *\xff\r");
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(3), &b"err"[..]));
}

#[test]
fn a_printed_failure_is_reported_even_if_the_job_succeeds() {
    let output = whyoom()
        .args(["run", "--", "sh", "-c", "cat", "--batch_size=8"])
        .write_stdin(FAILURE)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(0), FAILURE.into()));
    assert!(String::from_utf8(output.stderr).unwrap().contains("--batch_size=4"));
}

#[test]
fn a_missing_command_is_127() {
    whyoom()
        .args(["run", "--", "no-such-program"])
        .assert()
        .code(127)
        .stderr("whyoom: no-such-program: command not found\n");
}

#[test]
fn sigterm_is_forwarded_sigint_is_not_and_the_job_is_waited_for() {
    let script = "trap 'echo int' INT; trap 'echo term; exit 7' TERM; echo ready; while :; do sleep 0.05; done";
    let mut child =
        process().args(["run", "--", "sh", "-c", script]).stdout(Stdio::piped()).spawn().unwrap();
    read_until(child.stdout.as_mut().unwrap(), "ready\n");
    send(&child, Signal::INT);
    send(&child, Signal::TERM);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(7), &b"term\n"[..]));
}

#[test]
fn a_signal_that_whyoom_was_to_ignore_is_ignored_by_the_job() {
    let output = std::process::Command::new("nohup")
        .args([env!("CARGO_BIN_EXE_whyoom"), "run", "--", "sh", "-c", "kill -HUP $$; echo alive"])
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"alive\n");
}

#[test]
fn the_job_gets_a_terminal_only_where_whyoom_has_one() {
    let (mut master, terminal) = terminal::open();
    let script = "test -t 1 && echo out; test -t 2 && echo err >&2; echo end";
    let output = process()
        .args(["run", "--", "sh", "-c", script])
        .stdout(terminal.try_clone().unwrap())
        .output()
        .unwrap();
    assert_eq!(read_until(&mut master, "end\r\n"), "out\r\nend\r\n");
    assert_eq!(output.stderr, b"");
}

#[test]
fn the_job_stays_in_whyooms_process_group() {
    let output = shell("cut -d' ' -f5 /proc/$$/stat /proc/$PPID/stat | uniq | wc -l");
    assert_eq!(output.stdout, b"1\n");
}

#[test]
fn streams_that_end_in_one_place_keep_their_order() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let script = "for n in $(seq 50); do echo $n; echo -$n >&2; done";
    process()
        .args(["run", "--", "sh", "-c", script])
        .stderr(writer.try_clone().unwrap())
        .stdout(writer)
        .status()
        .unwrap();
    assert_eq!(
        read_until(&mut reader, "-50\n"),
        (1..=50).map(|n| format!("{n}\n-{n}\n")).collect::<String>()
    );
}
