//! The probe's lines in a log, and how `run --probe` starts it. `python/tests` has the probe itself.

use std::fs;

use serde_json::Value;

use crate::common::{FAILURE, fix, root, root_of, stdout, whyoom};

fn fixture(name: &str) -> String {
    fs::read_to_string(root().join(format!("fixtures/probe/{name}.log"))).unwrap()
}

/// A failure on a card of 15.77 GiB, followed by these records.
fn probed(records: &[&str]) -> Value {
    let lines = ["process(pid=1)"].iter().chain(records);
    root_of(&lines.fold(FAILURE.to_owned(), |log, line| format!("{log}whyoom probe: {line}\n")))
}

const MODEL: &str = "model(name=net, type=Net, params=9000000, trainable=9000000, mode=train)";

#[test]
fn a_bare_traceback_gets_a_budget_near_its_true_peak() {
    // On the simulated card, with no limit.
    for (name, peak) in [("adapters", 19_851_604_604.0), ("resnet", 15_260_646_728.0)] {
        let log = fixture(name);
        let (incident, bare) = (root_of(&log), root_of(log.split("whyoom probe").next().unwrap()));
        let needed = incident["budget"]["needed"].as_f64().unwrap();
        assert!((0.9..1.1).contains(&(needed / peak)), "{name}: {needed}");
        assert_eq!([&incident["plan"]["fits"], &bare["plan"]], [&true.into(), &Value::Null]);
    }
}

#[test]
fn a_report_is_read_back_with_what_the_probe_found() {
    for name in ["adapters", "leak"] {
        let original = root_of(&fixture(name));
        for format in ["markdown", "json"] {
            let read = root_of(&stdout(&["-f", format], fixture(name)));
            for field in ["probe", "budget", "settings"] {
                assert_eq!(read[field], original[field], "{name} as {format}: {field}");
            }
        }
    }
}

#[test]
fn the_lines_are_read_flattened_wrapped_and_prefixed() {
    let log = fixture("leak");
    let (traceback, lines) = log.split_at(log.find("whyoom probe").unwrap());
    let wrapped = lines.lines().map(|line| format!("{}\n{}\n", &line[..40], &line[40..]));
    for damaged in [
        log.replace('\n', " "),
        traceback.to_owned() + &wrapped.collect::<String>(),
        log.lines().map(|line| format!("2025-03-04T10:00:00Z [rank0]: {line}\r\n")).collect(),
    ] {
        assert_eq!(root_of(&damaged)["probe"]["variables"], root_of(&log)["probe"]["variables"]);
    }
}

#[test]
fn a_reading_belongs_to_the_failure_that_it_stands_beside() {
    let earlier = "Traceback (most recent call last):\n  File \"a.py\", line 1, in load\nMemoryError: Unable to allocate 9.00 GiB for an array with shape (1207959552,) and data type float64\n";
    let report = crate::common::analyze(earlier.to_owned() + &fixture("leak"));
    let leaks = [0, 1].map(|nth| &report["incidents"][nth]["probe"]["leak"]);
    assert_eq!(leaks, [&Value::Null, &"vectors".into()]);
}

#[test]
fn only_a_large_variable_that_grows_in_the_failing_memory_is_a_leak() {
    let leak = |fields: &str| {
        probed(&[MODEL, &format!("held(name=kept, type=list, items=90, {fields})")])["probe"]["leak"]
            == "kept"
    };
    assert!(leak("device=cuda:0, size=9 GiB, grows=yes"));
    assert!(leak("device=cuda:0, size=1 MiB, graph=9 GiB"));
    for fields in [
        "device=cuda:0, size=9 GiB",
        "device=cuda:0, size=9 MiB, grows=yes",
        "device=cuda:1, size=9 GiB, grows=yes",
        "device=cpu, size=9 GiB, grows=yes",
        "device=cuda:0, size=1 MiB, graph=9 GiB, in_pass=yes",
    ] {
        assert!(!leak(fields), "{fields}");
    }
}

#[test]
fn the_fix_for_a_leak_names_it_and_suits_what_it_keeps() {
    let advice = |shape: &str| {
        let held = format!("held(name=log, shape={shape}, device=cuda:0, size=9 GiB, grows=yes)");
        fix(&probed(&[MODEL, "optimizer(type=SGD)", &held]), "release-references")["summary"]
            .to_string()
    };
    assert!(advice("1").contains("in log") && advice("1").contains(".item()"));
    assert!(advice("8x1000").contains(".detach().cpu()"));
}

#[test]
fn whether_inference_records_a_graph_is_taken_from_its_tensors() {
    let model = MODEL.replace("mode=train", "mode=eval");
    let recording = probed(&[&model, "pass(dtype=float32, graph=yes, saved=12 GiB)"]);
    assert_eq!(recording["causes"][0]["id"], "eval-grad");
    assert!(fix(&probed(&[&model, "pass(dtype=float32, graph=no)"]), "no-grad").is_null());
}

#[test]
fn steady_steps_rule_out_a_leak_and_rising_ones_show_it() {
    let is_leak = |mib: &str| {
        let steps = format!("steps(count=600, every=100, device=cuda, mib={mib})");
        probed(&[MODEL, &steps])["causes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|cause| cause["id"] == "retention")
    };
    assert!(is_leak("3000/5000/7000/9000/11000/13000"));
    assert!(!is_leak("9000/9000/9000/9000/9000/9000"));
}

#[test]
fn the_counters_stand_in_for_a_message_with_no_figures() {
    let log = fixture("leak");
    let message = log.lines().find(|line| line.starts_with("torch.OutOfMemoryError")).unwrap();
    let incident = root_of(&log.replace(message, "RuntimeError: CUDA error: out of memory"));
    assert_eq!(incident["memory"]["total"], root_of(&log)["memory"]["total"]);
}

#[test]
fn absurd_figures_are_no_trouble() {
    let log =
        regex::Regex::new(r"=\d+").unwrap().replace_all(&fixture("adapters"), "=#").into_owned();
    for figure in ["0", "1", "4294967295", "18446744073709551615", "1e999"] {
        assert_eq!(root_of(&log.replace('#', figure))["status"], "fatal", "{figure}");
    }
}

const SHOW: &str = "import os, sys
print(getattr(sys.modules['sitecustomize'], 'MARK', None), '_whyoom_probe' in sys.modules, sys.path[1])
print(os.environ['PYTHONPATH'].split(':')[0])";

#[test]
fn the_jobs_own_sitecustomize_still_runs_and_nothing_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("sitecustomize.py"), "MARK = 'theirs'").unwrap();
    let job = ["run", "--probe", "--", "python3", "-c", SHOW];
    let output = whyoom().args(job).env("PYTHONPATH", folder.path()).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let (seen, copy) = printed.trim_end().split_once('\n').unwrap();
    assert_eq!(seen, format!("theirs True {}", folder.path().display()));
    assert!(!fs::exists(copy).unwrap() && output.stderr.is_empty());
}

#[test]
fn each_python_process_is_read_and_only_when_memory_ran_out() {
    let stderr = |code: &str| {
        let job = ["run", "--probe", "--", "sh", "-c", "python3 -c \"$0\"; exit 3", code];
        let output = whyoom().args(job).output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        String::from_utf8(output.stderr).unwrap()
    };
    let printed = stderr("cache = [bytes(1 << 20) for _ in range(9)]; bytearray(1 << 60)");
    assert!(printed.contains("largest variables: cache 9 MiB"), "{printed}");
    assert!(!stderr("1 / 0").contains("whyoom"));
}

#[test]
fn a_job_runs_where_the_probe_cannot_be_written() {
    let output = whyoom()
        .args(["run", "--probe", "--", "echo", "ran"])
        .env("TMPDIR", "/no/such")
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(0), &b"ran\n"[..]));
    assert!(String::from_utf8(output.stderr).unwrap().contains("without the probe"));
}

#[test]
fn a_process_that_is_read_again_has_survived_its_earlier_failure() {
    let last = fixture("leak");
    let caught = last.replace("48.00 MiB", "9.00 GiB").replace("name=vectors", "name=trial");
    let incident = root_of(&(caught + &last));
    assert_eq!([&incident["probe"]["leak"], &incident["status"]], ["vectors", "fatal"]);
    assert_eq!(incident["memory"]["requested"], 48 << 20);
}

#[test]
fn a_pass_that_holds_little_is_not_blamed_for_what_a_variable_holds() {
    let held = "held(name=loader.dataset.images, items=900, device=cuda:0, size=14 GiB)";
    let incident = probed(&[MODEL, held, "pass(dtype=float32, graph=yes, saved=90 MiB)"]);
    assert_eq!(incident["causes"].as_array().unwrap().len(), 1, "{incident}");
    assert!(incident["fixes"][0]["summary"].to_string().contains("loader.dataset.images"));
}

#[test]
fn a_teacher_that_no_optimizer_has_is_frozen_and_is_given_no_optimizers_state() {
    let teacher = MODEL.replace("9000000", "2000000000");
    let incident = probed(&[&teacher, "optimizer(type=Adam, trains_another=yes)"]);
    assert_eq!(incident["fixes"][0]["code"], "teacher.requires_grad_(False)");
}

#[test]
fn in_a_notebook_what_no_variable_holds_calls_for_a_restart() {
    let log = fixture("leak").replace("/srv/search/index.py", "/tmp/ipykernel_7/123.py");
    let lines = log.lines().filter(|line| !line.contains("held("));
    let log = lines.collect::<Vec<_>>().join("\n").replace("found=15.19 GiB", "found=1.2 GiB");
    let incident = root_of(&log);
    assert!(
        fix(&incident, "release-references")["summary"].to_string().contains("restart"),
        "{incident}"
    );
}

#[test]
fn no_grad_leads_only_where_graphs_are_most_of_the_leak() {
    let outputs =
        fixture("leak").replace("size=108 MiB, graph=13.9 GiB", "size=13.9 GiB, graph=108 MiB");
    assert_eq!(root_of(&outputs)["fixes"][0]["id"], "release-references");
}

#[test]
fn a_restart_is_not_advised_where_the_variables_account_for_the_memory() {
    let log = fixture("leak").replace("/srv/search/index.py", "/tmp/ipykernel_7/123.py");
    let lines: Vec<&str> = log.lines().filter(|line| !line.contains("held(")).collect();
    let log = format!("Memory keeps growing with each step.\n{}", lines.join("\n"));
    let advice = fix(&root_of(&log), "release-references")["summary"].to_string();
    assert!(advice.contains("keep plain numbers"), "{advice}");
}

#[test]
fn only_a_notebook_keeps_its_outputs_under_underscores() {
    let held = "held(name=_old, type=Net, params=3000000000, device=cuda:0, size=12 GiB)";
    let advice = fix(&probed(&[MODEL, held]), "release-references")["summary"].to_string();
    assert!(advice.contains("del _old"), "{advice}");
}

#[test]
fn resetting_the_outputs_is_advised_only_for_names_that_it_clears() {
    for (name, advised) in [("_", "%reset -f out"), ("_7", "%reset -f out"), ("_old", "del _old")] {
        let log = format!(
            "  File \"/tmp/ipykernel_7/123.py\", line 3, in <module>\n{FAILURE}\
             whyoom probe: process(pid=1)\nwhyoom probe: {MODEL}\n\
             whyoom probe: held(name={name}, type=Net, params=3000000000, device=cuda:0, size=12 GiB)\n"
        );
        let advice = fix(&root_of(&log), "release-references")["summary"].to_string();
        assert!(advice.contains(advised), "{name}: {advice}");
    }
}

#[test]
fn the_option_to_look_for_is_of_the_setting_that_is_lowered() {
    let advice = fix(&root_of(&fixture("resnet")), "reduce-input")["summary"].to_string();
    assert!(advice.ends_with("like img_size\""), "{advice}");
}

#[test]
fn a_smaller_model_state_is_not_advised_where_the_pass_alone_overflows() {
    let incident = root_of(&fixture("resnet"));
    assert!(
        ["cpu-offload", "quantize"].iter().all(|id| fix(&incident, id).is_null()),
        "{incident}"
    );
}
