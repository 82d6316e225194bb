//! The JSON report, on one line or indented.

use serde_json::{Value as Json, from_value};

use super::{Found, plain};
use crate::facts::{Frame, Recalled};
use crate::read::{Origin, SourceLine};
use crate::report::markdown::quoted_log;
use crate::vocab::{Framework, Key, Limit, Measurements, Setting, Status, Value};

pub(super) fn read(lines: &[SourceLine]) -> Option<Found> {
    let opens = |nth: usize, field| lines.get(nth).is_some_and(|line| line.text.contains(field));
    let is_indented =
        lines[0].text.ends_with('{') && opens(1, "  \"schema\": 1,") && opens(3, "  \"files\": [");
    if !is_indented && !lines[0].text.contains("{\"schema\":1,\"version\"") {
        return None;
    }
    let is_inside =
        |line: &&SourceLine| line.origin == Origin::Output || plain(line).starts_with("  ");
    let inside = 1 + lines[1..].iter().take_while(is_inside).count();
    let len = if is_indented {
        inside + usize::from(lines.get(inside).is_some_and(|line| plain(line) == "}"))
    } else {
        1
    };
    // Each message has been taken out of its field, as a log record's is.
    let (mut text, mut numbers) = (String::new(), Vec::new());
    for field in lines[..len].chunk_by(|one, next| one.number == next.number) {
        if field[0].origin == Origin::Output {
            let message: Vec<&str> = field.iter().map(|line| line.text.as_str()).collect();
            text += &format!("\"message\": {},", Json::from(message.join("\n")));
            numbers.push(field[0].number);
        } else {
            text += &plain(&field[0]);
        }
    }
    let mut found = Found { len, quoted: Vec::new(), recalled: Vec::new() };
    let Ok(report) = serde_json::from_str::<Json>(&text) else {
        // Of a report that was cut off, the messages are left.
        found
            .quoted
            .extend(lines[..len].iter().filter(|line| line.origin == Origin::Output).cloned());
        return is_indented.then_some(found);
    };
    for (nth, incident) in list(&report["incidents"]).enumerate() {
        let number = numbers.get(nth).copied().unwrap_or(lines[len - 1].number);
        let frames: Vec<Frame> = list(&incident["traceback"]).map(frame).collect();
        let versions = incident["versions"].as_object().into_iter().flatten();
        let mut log: String =
            versions.map(|(name, version)| format!("| {name} {} |\n", string(version))).collect();
        log += &quoted_log(&frames, usize::MAX, &string(&incident["message"]));
        log.extend(list(&incident["probe"]["lines"]).map(|line| format!("\n{}", string(line))));
        found.quoted.extend(log.lines().map(|line| SourceLine::new(number, line, Origin::Output)));
        let settings =
            incident["settings"].as_object().into_iter().flatten().filter_map(setting).collect();
        // On one line, the incidents cannot be told apart, and the first is the most serious.
        let status = &report["incidents"][if is_indented { nth } else { 0 }]["status"];
        found.recalled.push(Recalled {
            lines: number..=number,
            was_recovered: status == Status::Recovered.id(),
            settings,
            measured: measured(incident),
        });
    }
    Some(found)
}

fn list(value: &Json) -> impl Iterator<Item = &Json> {
    value.as_array().into_iter().flatten()
}

fn string(value: &Json) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn frame(frame: &Json) -> Frame {
    let [path, function, source] =
        ["path", "function", "source"].map(|field| string(&frame[field]));
    Frame {
        path,
        function,
        source,
        line: from_value(frame["line"].clone()).ok(),
        ..Frame::default()
    }
}

fn setting((key, value): (&String, &Json)) -> Option<Setting> {
    let value = match value {
        Json::Bool(is_on) => Value::Switch(*is_on),
        Json::Number(number) => {
            Value::Number(number.as_f64().filter(|number| (0.0..1e15).contains(number))?)
        }
        word => Value::Word(string(word)),
    };
    Some(Setting { key: Key::from_id(key)?, value })
}

fn measured(incident: &Json) -> Option<Measurements> {
    let measured = &incident["measured"];
    let kind = Limit::ALL.into_iter().find(|kind| measured["limit_kind"] == kind.id())?;
    let process = |process: &Json| {
        Some((
            from_value(process["pid"].clone()).ok()?,
            string(&process["name"]),
            process["bytes"].as_u64()?,
        ))
    };
    let was_kernel = incident["framework"] == Framework::Linux.id();
    Some(Measurements {
        samples: from_value(measured["samples"].clone()).ok()?,
        limit: Some((kind, measured["limit"].as_u64()?)),
        processes: list(&measured["processes"]).filter_map(process).collect(),
        others: measured["others"].as_u64(),
        failed: true,
        killed: was_kernel,
        kernel_killed: was_kernel.then_some(true),
        ..Measurements::default()
    })
}
