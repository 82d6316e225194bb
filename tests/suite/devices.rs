//! `whyoom run` on a device, through NVML's real loader and a stand-in for its library.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::Value;

use crate::common::{root, root_of, whyoom};

static LIBRARY_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    // Tests may run in several processes, so it is built apart and moved into place.
    let scratch = tempfile::tempdir_in(&folder).unwrap();
    let built = Command::new("rustc")
        .args(["--edition=2024", "--crate-type=cdylib", "--out-dir"])
        .args([scratch.path(), &root().join("tests/stand_ins/nvml.rs")])
        .status();
    assert!(built.unwrap().success());
    fs::rename(scratch.path().join("libnvml.so"), folder.join("libnvidia-ml.so.1")).unwrap();
    folder
});

/// `hold` has the job take MiB of the device for some seconds, beside a process that is not its own.
const PRELUDE: &str = r#"
import os, sys, time
def hold(own, seconds, others=0):
    path = os.environ["GPU_PROCESSES"]
    with open(path + ".new", "w") as file:
        file.write(f"{os.getpid()} {own}\n1 {others}\n")
    os.replace(path + ".new", path)
    time.sleep(seconds)
def fail(request):
    sys.exit(f"RuntimeError: CUDA out of memory. Tried to allocate {request}.")
"#;

/// What `whyoom run` writes to standard error for this Python.
fn run(options: &[&str], code: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let processes = folder.path().join("processes");
    fs::write(&processes, "").unwrap();
    let output = whyoom()
        .env("LD_LIBRARY_PATH", &*LIBRARY_FOLDER)
        .env("GPU_PROCESSES", processes)
        .arg("run")
        .args(options)
        .args(["--", "python3", "-c", &format!("{PRELUDE}{code}")])
        .output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

fn json(stderr: &str) -> Value {
    serde_json::from_str(&stderr[stderr.find('{').unwrap()..]).unwrap()
}

#[test]
fn growth_is_a_leak_and_is_warned_of_before_the_end() {
    let stderr =
        run(&["-f", "json"], "for mib in range(0, 16300, 100): hold(mib, 0.05)\nfail('90 MiB')");
    let incident = &json(&stderr)["incidents"][0];
    assert_eq!(incident["causes"][0]["id"], "retention", "{incident}");
    assert_eq!(incident["measured"]["limit_kind"], "device");
    let before = stderr.split("RuntimeError").next().unwrap();
    assert_eq!(before.matches("GPU 0: memory is growing").count(), 1, "{stderr}");
}

#[test]
fn a_large_request_after_level_steps_is_a_spike() {
    let code =
        "for step in range(40): hold(9000, 0.08); print('step', step, flush=True)\nfail('9 GiB')";
    let incident = &json(&run(&["-f", "json"], code))["incidents"][0];
    assert_eq!(incident["causes"][0]["id"], "input-spike", "{incident}");
    assert!(incident["causes"][0]["evidence"].to_string().contains("level at 8.79 GiB"));
}

#[test]
fn a_neighbour_is_told_from_the_job_and_each_form_of_report_keeps_that() {
    let code = "hold(4096, 1); hold(4096, 1, others=12200); fail('200 MiB')";
    for options in [["-f", "text"], ["-f", "markdown"], ["-f", "json"], ["--lang", "zh"]] {
        let stderr = run(&options, code);
        assert!(stderr.contains("other-process"), "{stderr}");
        let read = root_of(&stderr);
        assert_eq!(read["causes"][0]["id"], "other-process", "{stderr}");
        assert_eq!(read["measured"]["peak"], 4_u64 << 30, "{stderr}");
    }
}

#[test]
fn a_job_that_passes_is_reported_on_only_when_asked() {
    let code = "hold(6144, 1, others=2048)";
    assert_eq!(run(&[], code), "");
    for format in ["text", "markdown"] {
        let report = run(&["--always", "-f", format], code);
        assert!(
            report.contains("6 GiB of 14 GiB (43%), 8 GiB left") && report.contains('▄'),
            "{report}"
        );
        assert!(root_of(&report).is_null());
    }
    let report = json(&run(&["--always", "-f", "json"], code));
    let kinds = report["gauges"].as_array().unwrap().iter().map(|gauge| &gauge["limit_kind"]);
    assert!(kinds.clone().any(|kind| kind == "machine"), "{report}");
    assert_eq!(report["gauges"][0]["left"], 8_u64 << 30);
}

#[test]
fn a_driver_that_hangs_holds_nothing_up() {
    whyoom()
        .env("LD_LIBRARY_PATH", &*LIBRARY_FOLDER)
        .env_remove("GPU_PROCESSES")
        .args(["run", "--", "sh", "-c", "sleep 0.3; exit 5"])
        .timeout(Duration::from_secs(60))
        .assert()
        .code(5)
        .stderr("");
}
