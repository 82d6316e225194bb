//! Reviewed snapshots of what the user reads.

use unicode_width::UnicodeWidthStr;

use crate::common::{FAILURE, assert_none, fixtures, root, stdout};

#[test]
fn text() {
    for name in [
        "quickstart",
        "causes/host-offload",
        "causes/kv-cache",
        "causes/other-process",
        "causes/retention",
        "dialects/unknown/near-miss",
    ] {
        insta::assert_snapshot!(
            name.replace('/', "-"),
            stdout(&[&format!("fixtures/{name}.log")], "")
        );
    }
}

#[test]
fn chinese() {
    insta::assert_snapshot!(stdout(&["--lang=zh", "fixtures/quickstart.log"], ""));
}

#[test]
fn markdown() {
    let report = stdout(&["--format=markdown", "fixtures/quickstart.log"], "");
    insta::assert_snapshot!(
        report.replace(concat!("whyoom ", env!("CARGO_PKG_VERSION")), "whyoom VERSION")
    );
}

#[test]
fn json() {
    let report = stdout(&["--format=json", "fixtures/quickstart.log"], "");
    insta::assert_snapshot!(
        report.replace(concat!('"', env!("CARGO_PKG_VERSION"), '"'), "\"VERSION\"")
    );
}

#[test]
fn the_readmes_sample_is_current() {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    assert!(readme.contains(&stdout(&["fixtures/quickstart.log"], "")));
}

/// Only code is left unwrapped, so that it can be pasted.
#[test]
fn text_fits_eighty_columns_in_both_languages() {
    let mut too_long = Vec::new();
    for fixture in fixtures() {
        let report = whyoom::analyze(fixture.text.as_bytes());
        let json = crate::common::to_json(&report);
        let fixes = json["incidents"][0]["fixes"].as_array().into_iter().flatten();
        let code: String = fixes.map(|fix| format!("{}{}", fix["code"], fix["command"])).collect();
        for lang in [whyoom::Lang::En, whyoom::Lang::Zh] {
            let mut style = whyoom::Style::default();
            style.lang = lang;
            let is_code = |line: &str| {
                let line = serde_json::json!(line.trim().trim_end_matches(" \\")).to_string();
                code.contains(&line[1..line.len() - 1])
            };
            let text = report.render(&style);
            let wide = text.lines().filter(|line| {
                line.width() > 80 && line.split_whitespace().count() > 2 && !is_code(line)
            });
            too_long.extend(wide.map(|line| format!("{}: {line}", fixture.name)));
        }
    }
    assert_none(too_long);
}

#[test]
fn an_operator_that_is_a_plain_word_is_marked_as_code() {
    let text = stdout(&[], FAILURE.replace("torch.relu(hidden)", "hidden - mean"));
    assert!(text.contains("in `sub`"), "{text}");
}

#[test]
fn a_check_names_the_monitor_of_the_jobs_own_device() {
    let log = "NPU out of memory. Tried to allocate 2.00 MiB (NPU 0; 61.27 GiB total capacity; 1.00 GiB already allocated; 1.00 MiB free; 1.10 GiB reserved in total by PyTorch)";
    let text = stdout(&[], log);
    assert!(text.contains("npu-smi") && !text.contains("nvidia-smi"), "{text}");
}

#[test]
fn chinese_has_no_english_left_in_it() {
    let each = stdout(&["--lang=zh", "--each", "fixtures/causes/weights.log"], "");
    assert!(each.starts_with("模型权重放不下") && each.contains("显存不足"), "{each}");
    let text = stdout(&["--lang=zh", "--set=model=llama-3-8b", "--set=lora=off"], FAILURE);
    assert!(text.contains("80.3 亿参数") && !text.contains(" in "), "{text}");
}
