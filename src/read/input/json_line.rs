//! Takes the text out of a log record that was written as JSON.

use serde_json::{Map, Value};

/// The fields in which containers and loggers put what the program printed.
const TEXT_FIELDS: &[&str] = &[
    "log",
    "message",
    "msg",
    "event",
    "text",
    "textpayload",
    "line",
    "content",
    "error",
    "err",
    "exception",
    "exc_info",
    "exc_text",
    "traceback",
    "stack_trace",
    "stacktrace",
    "stack",
    "stderr",
    "stdout",
    "output",
    "detail",
];

/// Fields that every record has, and that say nothing about the job.
const STAMPS: &[&str] = &[
    "pid",
    "time",
    "timestamp",
    "asctime",
    "ts",
    "lineno",
    "line",
    "thread",
    "process",
    "level",
    "levelno",
    "rank",
    "created",
];

/// The lines in a record. `None` for any other line, including JSON that holds only settings.
pub(super) fn unwrap(line: &str) -> Option<String> {
    let line = line.trim();
    if !(line.starts_with("{\"") || line.starts_with("{ \"")) || !line.ends_with('}') {
        return None;
    }
    // serde_json refuses nesting deeper than 128, and such a line stays plain text.
    let record: Map<String, Value> = serde_json::from_str(line).ok()?;
    let (mut text, mut figures) = (String::new(), String::new());
    collect(&record, &mut text, &mut figures);
    (!text.is_empty()).then(|| figures + "\n" + &text)
}

fn collect(record: &Map<String, Value>, text: &mut String, figures: &mut String) {
    for (key, value) in record {
        let name = key.to_ascii_lowercase();
        let is_text = TEXT_FIELDS.contains(&name.as_str());
        match value {
            Value::String(string)
                if is_text || string.contains([' ', '\n']) && !STAMPS.contains(&name.as_str()) =>
            {
                text.extend([string, "\n"])
            }
            Value::Array(items) if is_text => {
                items.iter().filter_map(Value::as_str).for_each(|item| text.extend([item, "\n"]))
            }
            Value::Object(inner) => collect(inner, text, figures),
            Value::Number(_) | Value::Bool(_) if !STAMPS.contains(&name.as_str()) => {
                figures.push_str(&format!("{key}={value} "))
            }
            _ => {}
        }
    }
}
