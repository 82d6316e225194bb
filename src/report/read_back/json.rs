//! The JSON report, on one line or indented.

use serde_json::{Value as Json, from_value};

use super::{Found, plain};
use crate::facts::{Frame, Recalled};
use crate::read::{Origin, SourceLine};
use crate::report::markdown::quoted_log;
use crate::vocab::{Framework, Key, Limit, Measurements, Setting, Value};

pub(super) fn read(lines: &[SourceLine]) -> Option<Found> {
    let is_indented =
        lines[0].text.ends_with('{') && lines.get(1)?.text.ends_with("  \"schema\": 1,");
    if !is_indented && !lines[0].text.contains("{\"schema\":1,\"version\"") {
        return None;
    }
    let len = 1 + lines
        .iter()
        .enumerate()
        .take_while(|(nth, line)| *nth == 0 || plain(line) != "{")
        .position(|(_, line)| !is_indented || plain(line) == "}")?;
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
    let report: Json = serde_json::from_str(&text).ok()?;

    let mut found = Found { len, quoted: Vec::new(), recalled: Vec::new() };
    for (nth, incident) in report["incidents"].as_array()?.iter().enumerate() {
        let number = numbers.get(nth).copied().unwrap_or(lines[len - 1].number);
        let frames: Vec<Frame> = list(&incident["traceback"]).map(frame).collect();
        let versions = incident["versions"].as_object().into_iter().flatten();
        let mut log: String =
            versions.map(|(name, version)| format!("{name} {}\n", string(version))).collect();
        log += &quoted_log(&frames, usize::MAX, &string(&incident["message"]));
        found.quoted.extend(log.lines().map(|line| SourceLine::new(number, line, Origin::Output)));
        let settings =
            incident["settings"].as_object().into_iter().flatten().filter_map(setting).collect();
        found.recalled.push(Recalled {
            lines: number..=number,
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
        failed: true,
        killed: was_kernel,
        kernel_killed: was_kernel.then_some(true),
        ..Measurements::default()
    })
}
