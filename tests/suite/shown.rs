//! What the library gives a front that lays a report out for itself.

use serde_json::Value;
use whyoom::{Format, Lang, Question, Scanner, Setting};

use crate::common::{assert_none, fixtures, render, stdout, to_json};

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn the_json_words_a_failure_as_the_text_does() {
    let fields = [
        "/headline",
        "/whereabouts/0",
        "/remarks/0",
        "/picture/label",
        "/picture/room_label",
        "/picture/parts/0/size",
        "/causes/0/title",
        "/plan/verdict",
        "/ruled_out/0/name",
    ];
    let mut missing = Vec::new();
    let mut unseen = Vec::from(fields);
    for fixture in fixtures() {
        let report = whyoom::analyze(fixture.text.as_bytes());
        let text = squeezed(&render(&report, Format::Text, Lang::En));
        let root = &to_json(&report)["incidents"][0];
        for field in fields {
            let Some(words) = root.pointer(field).and_then(Value::as_str) else { continue };
            unseen.retain(|&other| other != field);
            missing.extend(
                (!text.contains(&squeezed(words))).then(|| format!("{}: {words}", fixture.name)),
            );
        }
    }
    assert_none(missing);
    assert!(unseen.is_empty(), "{unseen:?}");
}

#[test]
fn a_log_gives_its_lines_by_the_numbers_that_evidence_cites() {
    let mut scanner = Scanner::new();
    scanner.feed(b"\x1b[31mred\x1b[0m\n\n10%\r20%\r\nlast");
    let log = scanner.finish();
    let lines: Vec<String> = log.lines().map(|(number, text)| format!("{number} {text}")).collect();
    assert_eq!(lines, ["1 red", "3 10%", "3 20%", "4 last"]);
}

#[test]
fn every_choice_and_suggestion_answers_its_question() {
    let refused = |question: &'static Question| {
        let choices = question.choices().into_iter().map(str::to_owned);
        choices.chain(question.suggestions()).filter(|answer| question.answer(answer).is_err())
    };
    assert_none(Question::all().iter().flat_map(refused));
    assert_eq!(
        Question::all().iter().filter(|question| question.suggestions().len() > 50).count(),
        3
    );
}

#[test]
fn a_refused_setting_says_what_would_do_in_each_language() {
    let error = "batch_size=many".parse::<Setting>().unwrap_err();
    assert_eq!(error.expected(Lang::En), "a whole number above 0");
    assert_eq!(error.expected(Lang::Zh), "大于 0 的整数");
    let error = "card=RTX 3060".parse::<Setting>().unwrap_err();
    assert!(error.expected(Lang::En).contains("rtx-3060-12gb"), "{error}");
}

#[test]
fn binary_data_is_called_that() {
    assert!(stdout(&[], b"GGUF\x03\0\0\0".repeat(100)).contains("this is binary data"));
    assert!(!stdout(&[], "step 1\n").contains("binary"));
}
