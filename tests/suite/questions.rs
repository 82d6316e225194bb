//! What a report asks, and what the answers change.

use serde_json::Value;
use whyoom::{Format, Lang, Options, Report, Scanner};

use crate::common::{
    FAILURE, assert_none, fix, fixtures, render, root_of, stdout, to_json, whyoom,
};

/// The message alone, as it is most often pasted.
fn bare() -> &'static str {
    FAILURE.lines().last().unwrap()
}

fn told(answers: &[&str], log: &str) -> Value {
    let flags: Vec<String> = answers.iter().map(|answer| format!("--set={answer}")).collect();
    let args: Vec<&str> = flags.iter().map(String::as_str).chain(["-f", "json"]).collect();
    serde_json::from_str::<Value>(&stdout(&args, log)).unwrap()["incidents"][0].clone()
}

fn asked(root: &Value) -> Vec<&str> {
    let questions = root["questions"].as_array().unwrap();
    questions.iter().map(|question| question["key"].as_str().unwrap()).collect()
}

#[test]
fn a_bare_message_gets_two_questions_and_each_answer_leads_to_the_next() {
    assert_eq!(asked(&root_of(bare())), ["when", "task"]);
    assert!(stdout(&[], bare()).contains("--set when=first-step"));
    let mut answers = vec!["when=first-step", "task=training"];
    assert_eq!(asked(&told(&answers, bare())), ["batch_size", "model"]);
    answers.extend(["batch_size=16", "model=gpt2-medium"]);
    assert_eq!(asked(&told(&answers, bare())), ["seq_len", "tool"]);
    answers.push("seq_len=1024");
    let root = told(&answers, bare());
    assert!(asked(&root).is_empty() && root["plan"].is_object(), "{root}");
}

#[test]
fn when_it_fails_decides_the_cause() {
    for (moment, cause) in [
        ("load", "weights"),
        ("first-step", "activations"),
        ("later", "retention"),
        ("evaluation", "eval-grad"),
        ("save", "weights"),
        ("rerun", "retention"),
    ] {
        let root = told(&[&format!("when={moment}")], bare());
        assert_eq!(root["causes"][0]["id"], cause, "{moment}");
    }
}

#[test]
fn the_tool_gives_its_words_and_the_card_its_size() {
    let code = &fix(&told(&["tool=ultralytics"], bare()), "reduce-batch")["code"];
    assert!(code.as_str().unwrap().starts_with("batch="), "{code}");
    let log = "RuntimeError: CUDA error: out of memory";
    let cause = |card| told(&["model=llama-3-8b", card], log)["causes"][0].clone();
    assert_eq!(cause("card=rtx4070")["confidence"], "likely");
    assert_eq!(cause("card=12")["id"], "weights");
    assert_ne!(cause("card=80")["id"], "weights");
}

#[test]
fn answers_are_read_back_from_a_report() {
    let report = stdout(&["-f", "markdown", "--set", "when=load", "--set", "tool=comfyui"], bare());
    let root = root_of(&report);
    assert_eq!([&root["causes"][0]["id"], &root["tool"]["name"]], ["weights", "comfyui"]);
}

#[test]
fn a_wrong_answer_is_refused_with_the_right_ones() {
    for (answer, hint) in [
        ("when=soon", "first-step"),
        ("task=x", "training"),
        ("tool=x", "explain"),
        ("card=x", "GiB"),
    ] {
        let output = whyoom().args(["--set", answer]).write_stdin(bare()).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && complaint.contains(hint), "{complaint}");
    }
}

#[test]
fn every_question_has_an_answer_that_changes_the_advice_or_leads_to_the_next() {
    let diagnose = |text: &str, options: &Options| {
        let mut scanner = Scanner::new();
        scanner.feed(text.as_bytes());
        whyoom::diagnose(scanner.finish(), options)
    };
    let advice = |report: &Report, answered: &str| {
        let root = &to_json(report)["incidents"][0];
        let next: Value = asked(root).into_iter().filter(|&key| key != answered).collect();
        (["causes", "fixes", "plan", "budget"].map(|field| root[field].clone()), next)
    };
    let mut idle = Vec::new();
    for fixture in fixtures() {
        let report = diagnose(&fixture.text, &Options::default());
        for question in report.incidents().iter().take(1).flat_map(|root| root.questions()) {
            assert!(render(&report, Format::Text, Lang::En).contains(question.key()));
            let free = ["2", "16", "4096", "llama-3-8b", "flux.1-dev", "llama-factory"];
            let answers = question.choices().into_iter().chain(free);
            let mut redone =
                answers.filter_map(|answer| question.answer(answer).ok()).map(|answer| {
                    let mut options = Options::default();
                    options.settings.push(answer);
                    diagnose(&fixture.text, &options)
                });
            if redone
                .all(|redone| advice(&redone, question.key()) == advice(&report, question.key()))
            {
                idle.push(format!("{}: {}", fixture.name, question.key()));
            }
        }
    }
    assert_none(idle);
}
