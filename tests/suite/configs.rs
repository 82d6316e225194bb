//! The user's own files are read as data, and a fix names its place in them.

use serde_json::{Value, json};

use crate::common::{FAILURE, fix, job_of, to_json};

fn report(path: &str, files: &[(&str, &str)]) -> Value {
    let log = FAILURE.replace("/srv/app/train.py", path);
    to_json(&job_of(&[&[("job.log", log.as_str())], files].concat()))
}

fn advice(path: &str, files: &[(&str, &str)], id: &str) -> Value {
    let fix = fix(&report(path, files)["incidents"][0], id);
    json!([fix["code"], fix["place"], fix["line"]])
}

#[test]
fn a_scripts_own_name_is_written_as_its_file_writes_it() {
    for (name, text, code, line) in [
        ("a.yaml", "val:\n  bs: 2\ntrain:\n  # bs: 64\n  bs: 12\n", "train:\n  bs: 6", 5),
        ("a.json", "{\n \"train\": {\"batch_size\": 12}}", "\"train\": {\"batch_size\": 6}", 2),
        ("a.toml", "lr = 1\nbatch = 12\n", "batch = 6", 2),
        ("a.sh", "python a.py \\\n  --bs=12\n", "--bs=6", 2),
    ] {
        assert_eq!(advice("a.py", &[(name, text)], "reduce-batch"), json!([code, name, line]));
    }
}

#[test]
fn an_application_takes_its_trainers_options_in_its_own_file() {
    let files = [("sft.yaml", "cutoff_len: 512\nper_device_train_batch_size: 4\n")];
    assert_eq!(
        advice("/lib/llamafactory/run.py", &files, "reduce-batch"),
        json!(["per_device_train_batch_size: 2\ngradient_accumulation_steps: 2", "sft.yaml", 2])
    );
}

#[test]
fn deepspeeds_own_file_is_changed_and_not_replaced() {
    let log = FAILURE
        .replace("/srv/app/train.py", "/lib/llamafactory/a.py")
        .replace("forward", "_init_group");
    let report = job_of(&[
        ("job.log", &log),
        ("sft.yaml", "deepspeed: ds.json\nfinetuning_type: full\n"),
        (
            "ds.json",
            "{\"gradient_accumulation_steps\": \"auto\",\n\"zero_optimization\": {\"stage\": 2}}",
        ),
    ]);
    let offload = fix(&to_json(&report)["incidents"][0], "cpu-offload");
    assert_eq!(offload["code"], r#""zero_optimization": {"offload_optimizer": {"device": "cpu"}}"#);
    assert_eq!(offload["place"], "ds.json");
}

#[test]
fn a_file_that_does_not_parse_is_read_as_text_with_a_note() {
    let report = report("a.py", &[("a.yaml", "batch_size: 12\nname: a: b\n")]);
    assert_eq!(report["incidents"][0]["settings"]["batch_size"], 12);
    assert_eq!(
        report["notes"],
        json!(["a.yaml: line 2 does not parse, so the file was read as text"])
    );
}

#[test]
fn text_inside_a_value_and_a_vision_towers_sizes_set_nothing() {
    let files = [
        ("a.yaml", "notes: |\n  tried\n  batch_size: 64\n"),
        (
            "config.json",
            r#"{"text_config": {"hidden_size": 2048}, "vision_config": {"hidden_size": 768}}"#,
        ),
    ];
    assert_eq!(report("a.py", &files)["incidents"][0]["settings"], json!({"hidden_size": 2048}));
}

#[test]
fn a_list_of_packages_picks_the_spelling_and_names_no_tool() {
    let length = |list| {
        let files = [("requirements.txt", list)];
        let tool =
            report("/lib/trl/trainer/sft_trainer.py", &files)["incidents"][0]["tool"].clone();
        (tool, advice("/lib/trl/trainer/sft_trainer.py", &files, "reduce-input")[0].clone())
    };
    let tool = |version| json!({"name": "trl.SFTTrainer", "version": version});
    assert_eq!(
        length("axolotl==0.9.2\ntrl==0.15.2\n"),
        (tool("0.15.2"), json!("max_seq_length=512"))
    );
    assert_eq!(length("trl==0.20.0\n"), (tool("0.20.0"), json!("max_length=512")));
}

#[test]
fn of_two_files_the_one_that_the_log_names_is_read() {
    let log = format!("$ python t.py --config a.yaml\n{FAILURE}");
    let report = to_json(&job_of(&[("job.log", &log), ("a.yaml", "bs: 12"), ("b.yaml", "bs: 4")]));
    assert_eq!(fix(&report["incidents"][0], "reduce-batch")["code"], "bs: 6");
    assert!(report["notes"][0].as_str().unwrap().starts_with("b.yaml was left out"));
}

#[test]
fn a_file_that_has_changed_since_the_run_is_not_patched() {
    let report =
        job_of(&[("job.log", &format!("Namespace(bs=12)\n{FAILURE}")), ("a.yaml", "bs: 1")]);
    let summary = fix(&to_json(&report)["incidents"][0], "reduce-batch")["summary"].to_string();
    assert!(summary.contains("a.yaml has 1 now") && report.patch(&Default::default()).is_err());
}
