//! Many lines make one story.

use serde_json::{Value, json};

use crate::common::{FAILURE, analyze, root_of, stdout};

#[test]
fn interleaved_ranks_are_one_incident() {
    let log: String = FAILURE
        .lines()
        .flat_map(|line| {
            (0..4).map(move |rank| {
                format!("[rank{rank}]: {}\n", line.replace("GPU 0", &format!("GPU {rank}")))
            })
        })
        .collect();
    let report = analyze(log);
    let [incident] = &report["incidents"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        json!([incident["occurrences"], incident["ranks"], incident["devices"]]),
        json!([4, [0, 1, 2, 3], [0, 1, 2, 3]])
    );
    assert_eq!(incident["traceback"].as_array().unwrap().len(), 1);
}

#[test]
fn a_launchers_kill_of_the_other_ranks_is_no_incident() {
    let report = analyze(format!(
        "{FAILURE}failed (exitcode: -9) local_rank: 1 (pid: 7) of binary: python\n"
    ));
    assert_eq!(report["incidents"].as_array().unwrap().len(), 1);
}

#[test]
fn a_failure_that_was_survived_is_not_the_root() {
    let caught = "warning: CUDA out of memory. Tried to allocate 2.00 GiB, skipping this batch\nstep 11 loss 2.1\nstep 12 loss 2.0\n";
    assert_eq!(root_of(caught)["status"], "recovered");
    assert!(!whyoom::analyze(caught.as_bytes()).ran_out_of_memory());
    assert_eq!(root_of(&(caught.repeat(300) + FAILURE))["status"], "fatal");
    assert_eq!(root_of(&format!("{caught}{FAILURE}"))["memory"]["requested"], 96 << 20);
}

#[test]
fn each_appended_run_has_its_own_settings() {
    let report = analyze(format!(
        "python train.py --batch_size 64 --fp16\n{FAILURE}python train.py --batch_size 32\n{FAILURE}"
    ));
    assert_eq!(report["incidents"][0]["settings"], json!({"batch_size": 64, "fp16": true}));
    assert_eq!(report["incidents"][1]["settings"], json!({"batch_size": 32}));
}

#[test]
fn a_wrappers_error_says_where_to_look() {
    let text = stdout(
        &[],
        "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:\n  exitcode : 1 (pid: 5)\n",
    );
    assert!(text.contains("further up"), "{text}");
}

#[test]
fn talk_about_failures_is_none() {
    for line in [
        "3f2a1c Fix CUDA out of memory in the eval loop",
        "retry_on: [MemoryError, OSError]",
        "restarts{reason=\"OOMKilled\"} 0",
        "test_retry_on_cuda_out_of_memory PASSED",
        "ERRORS = (torch.cuda.OutOfMemoryError, MemoryError)",
        "ImportError: libgomp.so.1: cannot allocate memory in static TLS block",
        "sample 12: Killed\nTraining complete",
    ] {
        assert_eq!(root_of(line), Value::Null, "{line}");
    }
}

#[test]
fn the_operator_is_the_one_that_python_marked() {
    let log = "  File \"a.py\", line 2, in f\n    np.mean(a - b)\n            ~~^~~\nMemoryError";
    assert_eq!(root_of(log)["operator"], "sub");
}

#[test]
fn a_time_limit_is_named_as_such() {
    let text = stdout(
        &[],
        "slurmstepd: error: *** JOB 8 ON n1 CANCELLED AT 2025-02-03T04:05:06 DUE TO TIME LIMIT ***",
    );
    assert!(text.starts_with("no out-of-memory") && text.contains("at its time limit"), "{text}");
}

#[test]
fn the_users_frame_is_outside_a_librarys_clone() {
    let clone = "  File \"/srv/diffusers/src/diffusers/models/unet.py\", line 7, in forward\n    h = torch.relu(h)\ntorch.Out";
    let text = stdout(&[], FAILURE.replace("torch.Out", clone));
    assert!(text.contains("at train.py:41 in forward"), "{text}");
}

#[test]
fn a_notebooks_frame_is_whole() {
    let text = stdout(
        &[],
        "<ipython-input-2-ab12> in <cell line: 4>()\n----> 4 x = load()\nMemoryError: ",
    );
    assert!(text.contains(":4 in <cell line: 4>"), "{text}");
}

#[test]
fn a_sentence_that_names_a_call_is_not_the_failing_statement() {
    let operator = |above: &str| root_of(&format!("{above}\nMemoryError"))["operator"].clone();
    assert_eq!(operator("table = frame.merge(other)  # joins the two big tables"), "frame.merge");
    assert_eq!(operator("I call cleanup(cache) after each file and it still dies"), Value::Null);
}

#[test]
fn a_frame_that_passes_its_arguments_on_is_not_the_operator() {
    let wrapper = "  File \"/lib/site-packages/hooks.py\", line 3, in hook\n    return inner(*args, **kwargs)\ntorch.Out";
    assert_eq!(root_of(&FAILURE.replace("torch.Out", wrapper))["operator"], "torch.relu");
}
