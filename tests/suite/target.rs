//! `-o` never costs a file that something else uses, nor the report.

use std::process::Command;

use crate::common::FAILURE;

/// Runs a script beside a file `failure`. Returns `job.log` and all other output.
fn play(script: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("failure"), FAILURE).unwrap();
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("exec 2>&1; {script}; echo status $?")]).current_dir(&folder);
    let output = shell.env("W", env!("CARGO_BIN_EXE_whyoom")).env("LC_ALL", "C").output().unwrap();
    let log = std::fs::read_to_string(folder.path().join("job.log")).unwrap_or_default();
    (log, String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_jobs_log_is_kept_and_the_report_goes_to_standard_error() {
    for script in [
        "$W run -o job.log -- cat failure >job.log",
        "$W --tee -o job.log <failure >job.log",
        "cp failure job.log; $W run -o job.log -- cat <job.log",
        "cp failure job.log; cat job.log | $W -o job.log",
        "$W run -o job.log -- sh -c 'sleep 0.3; cat failure' | tac | tac >job.log",
        "cp failure job.log; $W run -o job.log -- sh -c 'cat ${0#*=}' --input=job.log",
        "$W run -o job.log -- sh -c 'tee job.${0}g <failure' lo",
    ] {
        let (log, rest) = play(script);
        assert_eq!(log, FAILURE, "{script}");
        assert!(rest.contains("asked for 96 MiB"), "{script}: {rest}");
    }
}

#[test]
fn a_file_that_takes_the_reports_own_stream_is_added_to() {
    for script in [
        "$W run -o job.log -- cat failure >job.log 2>&1",
        "cp failure job.log; $W failure -o /dev/stdout >>job.log",
        "cp failure job.log; $W run -o /dev/fd/3 -- cat failure 3>>job.log",
    ] {
        let (log, _) = play(script);
        assert!(log.starts_with(FAILURE) && log.contains("asked for 96 MiB"), "{script}: {log}");
    }
}

#[test]
fn a_mistyped_name_costs_neither_the_copy_nor_the_report() {
    let (log, rest) = play("cat failure | $W --tee -o no/such/folder >job.log");
    assert_eq!(log, FAILURE);
    assert!(
        ["no/such/folder: ", "asked for 96 MiB", "status 2"]
            .iter()
            .all(|words| rest.contains(words)),
        "{rest}"
    );
}
