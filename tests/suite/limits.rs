//! Inputs beyond all reason end in a report, and what was dropped is said.

use crate::common::{FAILURE, analyze};

#[test]
fn a_long_line_keeps_its_start_and_its_end() {
    let report =
        analyze(format!("batch_size=8 {} {}", "word ".repeat(600_000), FAILURE.replace('\n', " ")));
    assert_eq!(report["incidents"][0]["settings"]["batch_size"], 8);
    assert_eq!(report["incidents"][0]["memory"]["requested"], 96 << 20);
}

#[test]
fn a_deep_stack_keeps_its_innermost_frames() {
    let frames = "  File \"a.py\", line 1, in f\n    f()\n".repeat(50_000);
    let report = analyze(FAILURE.replacen('\n', &format!("\n{frames}"), 1));
    assert_eq!(report["incidents"][0]["traceback"].as_array().unwrap().len(), 200);
    assert_eq!(report["incidents"][0]["operator"], "torch.relu");
}

#[test]
fn too_many_incidents_are_counted() {
    let report = analyze(
        (0..60).map(|line| FAILURE.replace("line 41", &format!("line {line}"))).collect::<String>(),
    );
    assert_eq!(report["incidents"].as_array().unwrap().len(), 50);
    assert!(report["notes"][0].as_str().unwrap().starts_with("10 incidents"));
}

#[test]
fn deeply_nested_json_is_read_as_text() {
    for opening in ["{\"log\": ", "{\"cells\": "] {
        let nested =
            format!("{opening}{}{}}}\n{FAILURE}", "[".repeat(100_000), "]".repeat(100_000));
        assert_eq!(analyze(nested)["incidents"][0]["framework"], "pytorch");
    }
}

#[test]
fn a_figure_beyond_64_bits_is_unknown() {
    let memory = analyze(FAILURE.replace("96.00 MiB", "99999999999999999999.00 GiB"))["incidents"]
        [0]["memory"]
        .clone();
    assert!(memory["requested"].is_null() && memory["total"].is_u64());
}
