//! The report for a terminal, which has no marks of its own and is known by its headings.

use super::{Found, measured, plain, sizes, stated_growth};
use crate::facts::Recalled;
use crate::read::SourceLine;
use crate::report::bar::LEVELS;
use crate::report::sums::PLAN;
use crate::report::words::{self, confidence_name};
use crate::vocab::{Confidence, Phrase};

const HEADLINES: [&str; 5] =
    ["out of ", "perhaps out of ", "killed, perhaps ", "about to run ", "不足"];
const HEADINGS: [Phrase; 7] = [
    words::QUESTIONS,
    words::TRY,
    words::OR,
    words::NO_HELP,
    words::FIND_OUT,
    words::CONFIRM,
    words::ALSO,
];

/// The first cause is this near to the headline, and each heading to the one before.
const LINES_TO_CAUSE: usize = 24;
const LINES_APART: usize = 30;

pub(super) fn read(lines: &[SourceLine]) -> Option<Found> {
    // What the command says by the way, such as its warning.
    if lines[0].text.contains("whyoom: ") && plain(&lines[0]).starts_with("whyoom: ") {
        return Some(Found { len: 1, quoted: Vec::new(), recalled: Vec::new() });
    }
    let headline =
        HEADLINES.iter().any(|words| lines[0].text.contains(words)).then(|| plain(&lines[0]))?;
    let is_own = |words: &&str| {
        headline.starts_with(words)
            || !words.is_ascii() && headline.contains(words) && !headline.contains(": ")
    };
    HEADLINES.iter().find(|words| is_own(words))?;

    let above_cause = lines.iter().take(LINES_TO_CAUSE).position(|line| is_cause(&plain(line)))?;
    // The job's own message can look like a headline too.
    let is_nearest = !lines[1..above_cause.max(1)]
        .iter()
        .map(plain)
        .any(|line| !line.starts_with(' ') && HEADLINES.iter().any(|words| line.contains(words)));
    let mut last = is_nearest.then_some(above_cause)?;
    while let Some(further) = next_heading(&lines[last + 1..]) {
        last += further + 1;
    }
    let is_indented = lines.get(last + 1).is_some_and(|line| plain(line).starts_with(' '));
    let belongs = |pair: &&[SourceLine]| match plain(&pair[1]) {
        line if line.starts_with("note: ") || line.starts_with("注：") => true,
        line if is_indented => line.starts_with(' '),
        _ => pair[1].number == pair[0].number + 1,
    };
    let len = last + 1 + lines[last..].windows(2).take(LINES_APART).take_while(belongs).count();

    let text = lines[..len].iter().map(plain).collect::<Vec<_>>().join("\n");
    // A bar of the memory's parts may stand above the line of its use over time.
    let timed =
        text.lines().find(|line| line.trim_start().starts_with(LEVELS) && line.ends_with(" s"));
    let measured = timed.and_then(|line| text.find(line)).and_then(|at| {
        let mut measured = measured(&headline, &text[at..], None)?;
        (measured.processes, measured.growth) = (processes(&text), stated_growth(&text));
        Some(measured)
    });
    let lines = lines[0].number..=lines[len - 1].number;
    Some(Found {
        len,
        quoted: Vec::new(),
        recalled: vec![Recalled { lines, was_recovered: false, settings: Vec::new(), measured }],
    })
}

fn is_cause(line: &str) -> bool {
    let names = Confidence::ALL.iter().map(|&confidence| confidence_name(confidence));
    names
        .flat_map(|name| [name.en, name.zh])
        .filter_map(|name| line.strip_prefix(name))
        .any(|rest| rest.starts_with([':', '：']))
}

fn next_heading(lines: &[SourceLine]) -> Option<usize> {
    let is_heading =
        |line: &str| HEADINGS.iter().any(|heading| line == heading.en || line == heading.zh);
    let near = lines.iter().take(LINES_APART).map(plain);
    // Past the next headline, headings are another report's.
    let mut own = near.take_while(|line| {
        !line.starts_with("Traceback") && !HEADLINES.iter().any(|words| line.starts_with(words))
    });
    own.position(|line| {
        is_heading(&line)
            || is_cause(&line)
            || line.starts_with(PLAN.en)
            || line.starts_with(PLAN.zh)
    })
}

/// `python (30819) 1.67 GiB, worker (30820) 12 MiB`.
fn processes(text: &str) -> Vec<(u32, String, u64)> {
    let list = text
        .split_once("resident at the end:")
        .or(text.split_once("结束时的常驻内存："))
        .map_or("", |(_, list)| list);
    let process = |entry: &str| {
        let (name, rest) = entry.split_once('(')?;
        let (pid, size) = rest.split_once(')')?;
        Some((pid.parse().ok()?, name.trim().to_owned(), sizes(size).next()?))
    };
    list.split([',', '，']).map_while(process).collect()
}
