//! A job that failed, with another batch, length or card.

use serde_json::{Value, json};
use whyoom::{Format, Job, Options, Scanner, Setting, Style};

use crate::common::{FAILURE, assert_none, fixtures, root_of, stdout};

const QUICKSTART: &str = include_str!("../../fixtures/quickstart.log");

fn refit(log: &str, changes: &[&str]) -> Option<Value> {
    let (mut scanner, mut job, mut style) = (Scanner::new(), Job::new(), Style::default());
    scanner.feed(log.as_bytes());
    job.add(scanner.finish());
    style.format = Format::Json;
    let changes: Vec<Setting> = changes.iter().map(|change| change.parse().unwrap()).collect();
    let estimate = job.refit(&changes, &Options::default())?;
    Some(serde_json::from_str(&estimate.render(&style)).unwrap())
}

#[test]
fn with_its_own_inputs_a_job_keeps_its_budget_and_is_never_said_to_fit() {
    let mut budgets = 0;
    let wrong = fixtures().into_iter().filter(|fixture| {
        let budget = &root_of(&fixture.text)["budget"];
        let Some(inputs) = budget["inputs"].as_array() else { return false };
        let own = |input: &Value| format!("{}={}", input["key"].as_str().unwrap(), input["value"]);
        let own: Vec<String> = inputs.iter().map(own).collect();
        let again = refit(&fixture.text, &own.iter().map(String::as_str).collect::<Vec<_>>());
        budgets += 1;
        again.is_none_or(|again| {
            again["budget"]["parts"] != budget["parts"] || again["fits"] == true
        })
    });
    assert_none(wrong.map(|fixture| fixture.name));
    assert!(budgets >= 5, "{budgets}");
}

#[test]
fn each_input_moves_the_budget() {
    let logits =
        |change| refit(QUICKSTART, &[change]).unwrap()["budget"]["parts"]["logits"].as_f64();
    let failed = root_of(QUICKSTART)["budget"]["parts"]["logits"].as_f64().unwrap();
    assert_eq!(logits("batch_size=2"), Some(failed / 4.0));
    assert_eq!(logits("seq_len=4096"), Some(failed * 2.0));
    assert_eq!(refit(QUICKSTART, &["batch_size=2"]).unwrap()["fits"], true);
    assert_eq!(refit(QUICKSTART, &["card=a100-80gb"]).unwrap()["fits"], true);
}

#[test]
fn the_plan_is_for_the_changed_job() {
    let plan = &refit(QUICKSTART, &["batch_size=16"]).unwrap()["plan"];
    assert_eq!(plan["code"], "--per_device_train_batch_size 2 --gradient_accumulation_steps 8");
}

#[test]
fn no_whole_command_is_given_that_lacks_a_change() {
    let plan = |change| refit(QUICKSTART, &[change]).unwrap()["plan"].clone();
    assert!(plan("card=32")["command"].is_string());
    assert!(plan("seq_len=1024")["code"].is_string());
    assert!(!plan("seq_len=1024").to_string().contains("finetune.py"));
    let command = QUICKSTART.lines().next().unwrap().split(' ').skip(1);
    let fit = |set| {
        stdout(
            &Vec::from_iter(["fit", "--card=24", set, "--"].into_iter().chain(command.clone())),
            "",
        )
    };
    assert!(fit("--lang=en").contains("finetune.py"));
    assert!(!fit("--set=model=Qwen2.5-3B").contains("finetune.py"));
    assert!(!fit("--set=seq_len=1024").contains("finetune.py"));
}

#[test]
fn the_plan_keeps_to_the_types_of_the_new_card() {
    let log = format!("GPU: NVIDIA GeForce RTX 4090\n{QUICKSTART}")
        .replace("Qwen/Qwen2.5-1.5B", "Qwen/Qwen2.5-1.5B --torch_dtype float32")
        .replace(" --bf16", "");
    let code = |card| refit(&log, &[card]).unwrap()["plan"]["code"].to_string();
    assert!(code("card=rtx4080").contains("bf"), "{}", code("card=rtx4080"));
    assert!(!code("card=v100-16gb").contains("bf"), "{}", code("card=v100-16gb"));
}

#[test]
fn only_the_inputs_of_a_budget_can_change() {
    let inputs = json!([{"key": "batch_size", "value": 8}, {"key": "seq_len", "value": 2048}]);
    assert_eq!(root_of(QUICKSTART)["budget"]["inputs"], inputs);
    assert_eq!(refit(QUICKSTART, &["lora=on"]), None);
    assert_eq!(refit(FAILURE, &["batch_size=2"]), None);
    assert_eq!(refit("", &["batch_size=2"]), None);
}

#[test]
fn extreme_changes_get_an_answer() {
    let most = ["batch_size=4294967295", "seq_len=4294967295", "card=0.5"];
    assert_eq!(refit(QUICKSTART, &most).unwrap()["fits"], false);
}
