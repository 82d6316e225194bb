//! The Markdown report: its blocks that quote the log, and its table.

use super::{Found, measured, plain, sizes, stated_growth};
use crate::facts::Recalled;
use crate::read::SourceLine;
use crate::report::markdown::{REPORT_END, REPORT_START};
use crate::report::words;
use crate::vocab::{Key, Phrase, Setting, Value};

/// A report within GitHub's limit has fewer.
const MAX_LINES: usize = 2000;

pub(super) fn read(lines: &[SourceLine]) -> Option<Found> {
    lines[0].text.trim_end().ends_with(REPORT_START).then_some(())?;
    let len = length(lines);
    let mut found = Found { len, quoted: Vec::new(), recalled: Vec::new() };
    let mut incidents: Vec<Vec<(u64, String)>> = Vec::new();
    let mut fence: Option<String> = None;
    for line in &lines[..len] {
        let text = plain(line).trim_start().to_owned();
        let is_quoted = match &fence {
            Some(open) => text != *open,
            None => {
                [words::HARDWARE, words::VERSIONS].iter().any(|&name| cell(&text, name).is_some())
            }
        };
        found.quoted.extend(is_quoted.then(|| line.clone()));
        if fence.is_none() && text.starts_with("## ") {
            incidents.push(Vec::new());
        }
        if !is_quoted {
            fence = text
                .strip_suffix("log")
                .filter(|ticks| ticks.starts_with("```"))
                .map(str::to_owned);
        }
        incidents
            .last_mut()
            .into_iter()
            .for_each(|incident| incident.push((line.number, text.clone())));
    }
    found.recalled.extend(incidents.iter().filter_map(|lines| incident(lines)));
    Some(found)
}

/// A report that was cut off ends with the last line that can be its own, since a log may follow.
fn length(lines: &[SourceLine]) -> usize {
    let own =
        || lines[1..].iter().take(MAX_LINES).take_while(|line| !line.text.ends_with(REPORT_START));
    let mut is_fenced = false;
    let can_be_own = |line: &String| {
        is_fenced ^= line.starts_with("```");
        is_fenced
            || line.starts_with(['#', '|', '-', '<', '`', ' '])
            || line.get(1..3) == Some(". ")
    };
    let end = own().position(|line| line.text.trim_end().ends_with(REPORT_END));
    1 + end.map_or_else(|| own().map(plain).take_while(can_be_own).count(), |end| end + 1)
}

fn incident(lines: &[(u64, String)]) -> Option<Recalled> {
    let row = |name| lines.iter().find_map(|(_, text)| cell(text, name));
    let ((first, headline), (last, _)) = (lines.first()?, lines.last()?);
    let limit = row(words::LIMIT).or(row(words::TOTAL)).and_then(|size| sizes(size).next());
    let mut measured = row(words::MEASURED).and_then(|text| measured(headline, text, limit));
    measured.iter_mut().for_each(|measured| {
        measured.growth = lines.iter().find_map(|(_, text)| stated_growth(text))
    });
    let settings =
        row(words::SETTINGS).unwrap_or_default().split('`').filter_map(setting).collect();
    let was_recovered = headline.contains(", and recovered") || headline.contains("已恢复");
    Some(Recalled { lines: *first..=*last, was_recovered, settings, measured })
}

fn cell(row: &str, name: Phrase) -> Option<&str> {
    let (label, cell) = row.strip_prefix("| ")?.split_once(" | ")?;
    (label == name.en || label == name.zh).then(|| cell.trim_end_matches([' ', '|']))
}

fn setting(text: &str) -> Option<Setting> {
    let (key, text) = text.trim().split_once('=')?;
    let value = match (text, text.parse::<f64>()) {
        ("on" | "off", _) => Value::Switch(text == "on"),
        (_, Ok(number)) if (0.0..1e15).contains(&number) && key != Key::JobMemory.id() => {
            Value::Number(number)
        }
        _ => Value::Word(text.to_owned()),
    };
    Some(Setting { key: Key::from_id(key)?, value })
}
