//! `whyoom run` on real child processes. The ones that use memory are Python.

use std::process::Output;

use serde_json::Value;

use crate::common::{FAILURE, process, whyoom};
use crate::terminal::{self, read_until};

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
fn a_signal_other_than_whyooms_own_sigint_gives_128_and_its_number() {
    assert_eq!(shell("kill -TERM $$").status.code(), Some(143));
    assert_eq!(shell("exec env --default-signal sh -c 'kill -INT $$'").status.code(), Some(130));
}

#[test]
fn a_failure_that_comes_through_a_late_filter_is_reported() {
    for delay in ["0.2", "1.5"] {
        let script = format!("exec > >(sleep {delay}; cat) 2>&1; cat; exit 1");
        let output = whyoom()
            .args(["run", "--", "bash", "-c", &script])
            .write_stdin(FAILURE)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stdout), (Some(1), FAILURE.into()));
        assert_eq!(
            String::from_utf8(output.stderr).unwrap().matches("asked for 96 MiB").count(),
            1
        );
    }
}

#[test]
fn a_kill_under_a_launcher_stays_suspected() {
    let suspects =
        |output: Output| String::from_utf8(output.stderr).unwrap().contains("killed, perhaps");
    assert!(suspects(shell("echo 'srun: error: n1: task 0: Killed'; exit 137")));
    assert!(!suspects(shell("echo 'srun: error: n1: task 0: Killed'")));
    let folder = tempfile::tempdir().unwrap();
    let docker = folder.path().join("docker");
    std::os::unix::fs::symlink("/bin/sh", &docker).unwrap();
    assert!(suspects(
        whyoom().args(["run", "--"]).arg(docker).args(["-c", "exit 137"]).output().unwrap()
    ));
}

#[test]
fn a_report_ahead_of_the_kill_does_not_claim_it() {
    let mut measured = whyoom::Measurements::default();
    measured.samples = (0..90).map(|second| (second as f64, second << 20)).collect();
    (measured.limit, measured.running) = (Some((whyoom::Limit::Cgroup, 100 << 20)), true);
    let mut options = whyoom::Options::default();
    options.measurements = Some(measured);
    let text = whyoom::diagnose(whyoom::Log::default(), &options).render(&Default::default());
    assert!(
        text.starts_with("about to run out of host RAM") && text.contains("[retention]"),
        "{text}"
    );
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
