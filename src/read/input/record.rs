//! Takes what a program printed out of the records in which loggers and platforms store it.

use std::collections::HashMap;

use serde_json::Value;

use crate::read::log::{Origin, SourceLine};

/// The fields that hold a line of output, and nothing else in a file of records.
const LINE_FIELDS: &[&str] = &["log", "message", "@message", "msg", "textpayload", "data", "_raw"];

/// Other fields that hold text.
#[rustfmt::skip]
const TEXT_FIELDS: &[&str] = &["event", "text", "line", "content", "error", "err", "exception",
    "exc_info", "exc_text", "traceback", "stack_trace", "stacktrace", "stack", "stderr", "stdout",
    "output", "detail"];

/// Fields that every record has, and that say nothing about the job.
#[rustfmt::skip]
const STAMPS: &[&str] = &["pid", "ts", "date", "lineno", "line", "thread", "process", "level",
    "levelno", "rank", "created"];

/// The lines in a record. `None` for any other line, including JSON that holds only settings.
pub(super) fn unwrap(line: &str) -> Option<String> {
    match line.trim_start().as_bytes().first()? {
        b'{' | b'[' | b',' => json(line),
        b'"' => member(line).or_else(|| row(line)),
        b'0'..=b'9' => row(line),
        // `aws logs --output text` has a time on each side.
        _ => {
            Some(line.strip_prefix("EVENTS\t")?.split_once('\t')?.1.rsplit_once('\t')?.0.to_owned())
        }
    }
}

/// A record, a list of them, or an item of a list with one on each line.
fn json(line: &str) -> Option<String> {
    let records = line.trim_matches([' ', '\t', ',', '[', ']']);
    // whyoom's own report is read as such.
    if !records.starts_with('{') || !records.ends_with('}') || records.starts_with("{\"schema\":") {
        return None;
    }
    // serde_json refuses nesting deeper than 128, and such a line stays plain text.
    let records: Vec<Value> = serde_json::from_str(&format!("[{records}]")).ok()?;
    Some(records.iter().map(lines_of).collect::<String>()).filter(|text| !text.is_empty())
}

fn lines_of(record: &Value) -> String {
    if let Value::Array(records) = record {
        return records.iter().map(lines_of).collect();
    }
    let (mut text, mut rest) = (String::new(), String::new());
    collect(record, &mut text, &mut rest);
    // Nothing may come between the lines of a traceback.
    if text.is_empty() && !rest.contains('\n')
        || text.starts_with("  ") && text.lines().count() == 1
    {
        return text;
    }
    rest + "\n" + &text
}

fn collect(record: &Value, text: &mut String, rest: &mut String) {
    for (key, value) in record.as_object().into_iter().flatten() {
        // CloudWatch's query results name each field in a field of its own.
        let name = if key == "value" { record["field"].as_str().unwrap_or(key) } else { key }
            .to_ascii_lowercase();
        let is_text = [LINE_FIELDS, TEXT_FIELDS].iter().any(|names| names.contains(&name.as_str()));
        // The journal starts its own fields with an underscore.
        let is_stamp = STAMPS.contains(&name.as_str())
            || name.contains("time")
            || name.starts_with(['_', '@'])
            || name.starts_with("syslog_");
        match value {
            Value::Object(_) => collect(value, text, rest),
            Value::Array(items)
                if items.iter().any(|item| item.is_object() || item[0].is_object()) =>
            {
                text.extend(items.iter().map(lines_of))
            }
            // Some loggers give the message by itself, and again as part of the formatted line.
            _ if is_text && let Some(printed) = printed(value) => {
                let is_repeat = text.trim_end().ends_with(printed.trim_end());
                text.extend([&printed, "\n"].into_iter().filter(|_| !is_repeat));
            }
            _ if is_stamp => {}
            Value::String(string) if string.contains([' ', '\n']) => rest.extend([string, "\n"]),
            Value::Number(_) | Value::Bool(_) => rest.push_str(&format!("{key}={value} ")),
            _ => {}
        }
    }
}

/// A string, a list of lines, or the journal's list of bytes for a line with control characters.
fn printed(value: &Value) -> Option<String> {
    let as_bytes = || {
        Some(
            String::from_utf8_lossy(&serde_json::from_value::<Vec<u8>>(value.clone()).ok()?)
                .into_owned(),
        )
    };
    let as_lines = || Some(serde_json::from_value::<Vec<String>>(value.clone()).ok()?.join("\n"));
    value.as_str().map(str::to_owned).or_else(as_bytes).or_else(as_lines)
}

/// The one line of an indented record that holds its text.
fn member(line: &str) -> Option<String> {
    let (name, value) = split_member(line)?;
    LINE_FIELDS.iter().find(|field| name.eq_ignore_ascii_case(field))?;
    serde_json::from_str(value).ok().filter(|text: &String| !text.is_empty())
}

fn split_member(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.trim().strip_prefix('"')?.split_once('"')?;
    Some((name, rest.trim_start().strip_prefix(':')?.trim().trim_end_matches(',')))
}

/// A row of CSV that opens with a time. Its text is the longest field in quotes, or else the last.
fn row(line: &str) -> Option<String> {
    let (stamp, rest) = line.split_once([',', ';', '\t'])?;
    let (separator, stamp) = (char::from(line.as_bytes()[stamp.len()]), stamp.trim_matches('"'));
    let is_time = stamp.len() >= 10
        && stamp.bytes().all(|byte| b"0123456789-/:.TZ+ ".contains(&byte))
        && (stamp.contains(':') || stamp.parse::<f64>().is_ok());
    // Python's logging has its milliseconds after a comma, and a list in words has a space.
    let is_other = rest.get(..3).is_some_and(|millis| millis.parse::<u16>().is_ok())
        || rest.starts_with(' ') && !rest.starts_with("  ");
    if !is_time || is_other {
        return None;
    }
    let mut is_quoted = false;
    let fields = rest.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    let fields: Vec<&str> = fields.collect();
    let text = match fields
        .iter()
        .filter(|field| field.starts_with('"'))
        .max_by_key(|field| field.len())
    {
        Some(quoted) => quoted[1..].strip_suffix('"').unwrap_or(&quoted[1..]).replace("\"\"", "\""),
        None if separator == '\t' => return None,
        None => fields.last()?.to_string(),
    };
    Some(text)
}

/// Where records are indented over several lines, drops the lines that they all have around their text.
pub(crate) fn drop_envelopes(lines: &mut Vec<SourceLine>) {
    fn key(line: &SourceLine) -> Option<&str> {
        let is_bracket = || line.text.trim_matches([' ', '\t', '{', '}', '[', ']', ',']).is_empty();
        let name =
            split_member(&line.text).map(|(name, _)| name).or_else(|| is_bracket().then_some(""));
        name.filter(|_| line.origin == Origin::Unknown)
    }
    let texts = lines
        .windows(2)
        .filter(|pair| key(&pair[0]).is_some() && pair[1].origin == Origin::Output)
        .count();
    if texts < 2 {
        return;
    }
    let mut counts: HashMap<String, usize> = HashMap::new();
    lines.iter().filter_map(key).for_each(|name| *counts.entry(name.to_owned()).or_default() += 1);
    lines.retain(|line| {
        line.follows_gap || key(line).is_none_or(|name| 2 * counts[name] < texts.max(4))
    });
}
