//! A log as people really save or paste it gives the same facts as a clean one.

use std::io::Write;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::common::{FAILURE, analyze, assert_none, facts, fixtures};

/// Applies one kind of damage to every fixture. The number that it is given comes from a fixed
/// seed.
#[track_caller]
fn check<T: AsRef<[u8]>>(damage: impl Fn(&str, usize) -> T) {
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let plain = fixtures().into_iter().filter(|fixture| {
        !fixture.text.starts_with(['{']) || fixture.label["facts"]["framework"] == "docker"
    });
    assert_none(plain.filter_map(|fixture| {
        let number = rng.random_range(60..160);
        let (clean, damaged) =
            (facts(&analyze(&fixture.text)), facts(&analyze(damage(&fixture.text, number))));
        (clean != damaged)
            .then(|| format!("{} with {number}:\n  {clean}\n  {damaged}", fixture.name))
    }));
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(nth, line)| change(nth, line) + "\n").collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings() {
    check(|text, _| format!("\u{feff}{text}"));
    check(|text, _| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes));
    check(|text, _| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes));
    check(|text, _| encoding_rs::GB18030.encode(text).0.into_owned());
}

#[test]
fn gzip() {
    check(|text, _| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    });
}

#[test]
fn line_ends_and_blank_lines() {
    check(|text, _| text.replace('\n', "\r\n"));
    check(|text, _| text.replace('\n', "\n\n"));
}

#[test]
fn a_progress_bar_glued_to_the_start() {
    check(|text, total| {
        format!(
            "\r  0%|   | 0/{total} [00:00<?, ?it/s]\r  1%|   | 1/{total} [00:01<01:00, 1.0it/s]{text}"
        )
    });
}

#[test]
fn typographic_spaces_and_punctuation() {
    check(|text, _| text.replace(' ', "\u{a0}"));
    check(|text, _| {
        text.replace(' ', "\u{3000}")
            .replace('(', "（")
            .replace(')', "）")
            .replace(':', "：")
            .replace(';', "；")
    });
}

#[test]
fn colours() {
    check(|text, colour| {
        each_line(text, |_, line| {
            line.split(' ')
                .map(|word| format!("\x1b[38;5;{colour}m{word}\x1b[0m"))
                .collect::<Vec<_>>()
                .join(" ")
        })
    });
}

#[test]
fn html() {
    check(|text, _| format!("<pre>{}</pre>", html_escape::encode_quoted_attribute(text)));
    check(|text, _| html_escape::encode_text(text).replace('\n', "<br>"));
}

#[test]
fn markdown() {
    check(|text, _| each_line(text, |_, line| format!("> {line}")));
    check(|text, _| format!("```python\n{text}\n```"));
    check(|text, _| text.replace("__", "").replace('*', ""));
}

#[test]
fn lost_indentation() {
    check(|text, _| each_line(text, |_, line| line.trim_start().to_owned()));
}

#[test]
fn flattened() {
    check(|text, _| text.split_whitespace().collect::<Vec<_>>().join(" "));
}

#[test]
fn wrapped_at_words() {
    check(|text, width| {
        textwrap::fill(
            text,
            textwrap::Options::new(width)
                .break_words(false)
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .word_splitter(textwrap::WordSplitter::NoHyphenation),
        )
    });
}

#[test]
fn cut_at_the_width_of_a_terminal() {
    check(|text, width| {
        each_line(text, |_, line| {
            let chars: Vec<char> = line.chars().collect();
            chars.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n")
        })
    });
}

#[test]
fn stacked_prefixes() {
    check(|text, rank| each_line(text, |_, line| format!("[rank{rank}]: {line}")));
    check(|text, pid| {
        each_line(text, |_, line| {
            format!(" 3: \x1b[36m(Worker pid={pid})\x1b[0m ERROR 05-06 09:14:02 [core.py:7] {line}")
        })
    });
    check(|text, _| {
        each_line(text, |nth, line| {
            format!("job-1  | 2025-01-02T03:04:{:02}.1234567Z {line}", nth % 60)
        })
    });
}

#[test]
fn a_prefix_that_no_list_has() {
    check(|text, node| {
        each_line(&format!("starting\nready\nrunning\n{text}"), |_, line| {
            format!("<<n{node}>> {line}")
        })
    });
}

#[test]
fn json_log_lines() {
    check(|text, _| {
        each_line(text, |_, line| {
            json!({"log": format!("{line}\n"), "stream": "stderr", "time": "2025-01-02T03:04:05Z"})
                .to_string()
        })
    });
    check(|text, pid| {
        json!({"level": "ERROR", "pid": pid, "message": "step failed", "cause": text.trim_end()})
            .to_string()
    });
}

fn notebook(source: &str, output: &str) -> String {
    let lines: Vec<&str> = output.split_inclusive('\n').collect();
    let cell = json!({"cell_type": "code", "outputs": [{"output_type": "stream", "text": lines}], "source": [source]});
    format!("{:#}", json!({"cells": [cell], "nbformat": 4}))
}

#[test]
fn notebooks() {
    check(|text, _| notebook("!python train.py", text));
}

#[test]
fn a_notebooks_source_is_not_its_output() {
    assert_eq!(
        analyze(notebook("# avoids CUDA out of memory\nrun()", "done"))["incidents"],
        json!([])
    );
}

#[test]
fn evidence_is_numbered_as_in_the_original() {
    let line_of = |text: &str| analyze(text)["incidents"][0]["line"].clone();
    assert_eq!(line_of(FAILURE), 4);
    assert_eq!(line_of(&FAILURE.replace('\n', "\r\n\r\n")), 7);
    assert_eq!(line_of(&format!("a\rb\rc{FAILURE}")), 4);
    let notebook = notebook("run()", FAILURE);
    assert_eq!(
        line_of(&notebook),
        1 + notebook.lines().position(|line| line.contains("CUDA out")).unwrap()
    );
}

#[test]
fn utf16_without_its_mark_keeps_its_english_at_any_size() {
    use crate::common::{FAILURE, ordinary_lines};
    let padding = ordinary_lines(700_000);
    let record = serde_json::json!({ "log": FAILURE }).to_string();
    for text in [FAILURE.replace('\n', "\r\n"), record, format!("{padding}{FAILURE}{padding}")] {
        let incidents = analyze(&text)["incidents"].clone();
        assert_eq!(incidents[0]["operator"], "torch.relu");
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(analyze(utf16(&text, order))["incidents"], incidents);
        }
    }
}

#[test]
fn each_line_has_its_own_encoding() {
    let log =
        ["训练时显存越来越大\n".as_bytes(), &encoding_rs::GB18030.encode("已杀死\n").0].concat();
    for mark in ["", "\u{feff}"] {
        let root = &analyze([mark.as_bytes(), &log].concat())["incidents"][0];
        assert_eq!(root["message"], "已杀死");
        assert_eq!(root["causes"][0]["id"], "retention");
    }
}
