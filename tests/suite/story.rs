//! Many lines make one story, and its advice fits the job.

use serde_json::{Value, json};

use crate::common::{FAILURE, analyze, stdout};

fn root(log: &str) -> Value {
    analyze(log)["incidents"][0].clone()
}

fn fix(incident: &Value, id: &str) -> Value {
    incident["fixes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|fix| fix["id"] == id)
        .cloned()
        .unwrap_or_default()
}

fn rules_out(incident: &Value, id: &str) -> bool {
    fix(incident, id).is_null()
        && incident["ruled_out"].as_array().unwrap().iter().any(|fix| fix["id"] == id)
}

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
    assert_eq!(root(caught)["status"], "recovered");
    assert!(!whyoom::analyze(caught.as_bytes()).ran_out_of_memory());
    assert_eq!(root(&(caught.repeat(300) + FAILURE))["status"], "fatal");
    assert_eq!(root(&format!("{caught}{FAILURE}"))["memory"]["requested"], 96 << 20);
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
fn a_smaller_batch_keeps_the_effective_one_in_the_users_own_flags() {
    let incident = root(&format!(
        "python train.py --train-batch-size 12 --gradient_accumulation_steps 4\n{FAILURE}"
    ));
    assert_eq!(
        fix(&incident, "reduce-batch")["code"],
        "--train-batch-size=6 --gradient_accumulation_steps=8"
    );
}

#[test]
fn what_the_log_disproves_is_ruled_out() {
    let incident =
        root(&format!("python train.py --batch_size 1 --bf16 --gradient_checkpointing\n{FAILURE}"));
    for id in ["reduce-batch", "mixed-precision", "gradient-checkpointing", "allocator-config"] {
        assert!(rules_out(&incident, id), "{id}");
    }
}

#[test]
fn bf16_is_advised_only_for_a_card_that_has_it() {
    let code = |card: &str| {
        fix(&root(&format!("device: {card}\n{FAILURE}")), "mixed-precision")["code"].to_string()
    };
    assert!(code("NVIDIA A100").contains("torch.bfloat16"));
    assert!(code("Tesla V100").contains("torch.float16"));
}

#[test]
fn the_request_tells_a_larger_model_from_the_named_one() {
    let settings = "Namespace(bert_model='bert-base-cased', config_file='c.json', batch_size=24, max_seq_length=256, fp16=False)\n";
    let first_cause = |size: &str| {
        root(&format!("{settings}{}", FAILURE.replace("96.00", size)))["causes"][0]["id"].clone()
    };
    assert_eq!(first_cause("96.00"), "config-mismatch");
    assert_eq!(first_cause("72.00"), "activations");
    // A reply that quotes the right configuration does not undo the evidence.
    assert_eq!(
        root(&format!("{settings}{FAILURE}\"intermediate_size\": 3072"))["causes"][0]["id"],
        "config-mismatch"
    );
}

#[test]
fn a_supplied_model_gives_a_budget() {
    let text = stdout(&["--set", "model=llama-3-8b", "--set", "lora=off"], FAILURE);
    assert!(text.contains("8.0 B parameters × 16 bytes") && text.contains("119.66 GiB"), "{text}");
    assert!(!text.contains("Adafactor"), "{text}");
}

#[test]
fn a_reservation_moves_in_the_direction_that_helps() {
    let too_low =
        root("gpu_memory_utilization=0.5\nValueError: No available memory for the cache blocks.");
    assert_eq!(fix(&too_low, "adjust-reservation")["direction"], "up");
    let too_high = root(
        "ValueError: Free memory on device (22.0/23.6 GiB) on startup is less than desired GPU memory utilization (0.98, 23.1 GiB).",
    );
    assert_eq!(fix(&too_high, "adjust-reservation")["direction"], "down");
    assert_eq!(fix(&too_high, "adjust-reservation")["code"], "--gpu-memory-utilization 0.9");
}

#[test]
fn a_scheduler_is_asked_for_more_in_its_own_words() {
    let incident =
        root("#SBATCH --mem=16G\nslurmstepd: error: Detected 1 oom_kill event in StepId=5.batch.");
    assert_eq!(fix(&incident, "more-memory")["code"], "#SBATCH --mem=32G");
}

#[test]
fn the_batch_is_the_trainings_own() {
    let batch =
        |settings: &str| root(&format!("{settings}\n{FAILURE}"))["settings"]["batch_size"].clone();
    assert_eq!(batch("train:\n  batch_size: 256\nval:\n  shuffle: false\n  batch_size: 1"), 256);
    assert_eq!(batch("batch_size: 32\n# batch_size: 1"), 32);
    assert_eq!(batch("batch_size: 32\ntip: for less memory, pass --batch_size 1"), 32);
}

#[test]
fn a_resumed_job_has_run_no_steps_yet() {
    let resumed = "Resuming from step 5000\n 50%|##| 5000/10000 [00:00<?, ?it/s]\n";
    assert_eq!(root(&format!("{resumed}{FAILURE}"))["causes"][0]["id"], "activations");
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
        assert_eq!(root(line), Value::Null, "{line}");
    }
}

#[test]
fn the_operator_is_the_one_that_python_marked() {
    let log = "  File \"a.py\", line 2, in f\n    np.mean(a - b)\n            ~~^~~\nMemoryError";
    assert_eq!(root(log)["operator"], "sub");
}

#[test]
fn a_fix_that_the_arithmetic_defeats_is_not_advised() {
    let loading = FAILURE.replace("hidden = torch.relu(hidden)", "model.cuda()");
    let incident = root(&format!("model_name=llama-3-70b\n{loading}"));
    assert_eq!(incident["causes"][0]["id"], "weights");
    assert!(fix(&incident, "smaller-dtype").is_null() && fix(&incident, "quantize").is_null());
}
