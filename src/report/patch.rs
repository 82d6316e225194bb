//! A fix as a patch to one of the user's files.

use std::ops::Range;
use std::path::{Component, Path};

use similar::{DiffTag, TextDiff};

use super::{Format, Report, Style, words};
use crate::vocab::{Text, tr};

pub(super) const PATCH_START: &str = "# whyoom: ";

const CONTEXT: usize = 3;

pub(super) fn render(report: &Report, style: &Style) -> Result<String, Text> {
    let root = report.incidents.first().ok_or(words::NOTHING_FOUND)?;
    let planned = root.advice.plan.iter().filter(|plan| plan.fits()).find_map(|plan| {
        let [whole] = &plan.spelled[..] else { return None };
        let fixes: Vec<&str> = plan.steps.iter().map(|step| step.fix.id()).collect();
        Some((format!("the plan, {}", fixes.join(", ")), whole.revision.as_ref()?))
    });
    let first = || {
        root.advice.alternatives().into_iter().enumerate().find_map(|(nth, step)| {
            Some((
                format!("fix {}, {}", nth + 1, step.fix),
                step.spelled.as_ref()?.revision.as_ref()?,
            ))
        })
    };
    let (title, (file, text)) = planned.or_else(first).ok_or_else(|| {
        let mut places = root.advice.spelled().filter_map(|spelled| spelled.place.as_ref());
        match places.find(|(name, _)| report.files.contains(name)) {
            Some((name, _)) => tr!(
                "{name} cannot be patched for sure; the report has the change",
                "无法稳妥地为 {name} 生成补丁；报告里有具体的改动"
            ),
            None => tr!(
                "no fix changes a file that was given; name the job's configuration or script beside its log",
                "没有哪个解决办法要修改给出的文件；请把任务的配置文件或脚本和日志一起传入"
            ),
        }
    })?;
    let mut mask = report.mask(&Style { format: Format::Json, ..style.clone() });
    mask.learn(&file.text);
    let lines = || file.text.lines().map(|line| line.trim_start_matches([' ', '-']));
    // Kubernetes gives a variable's name on one line, and its value on the next.
    for (name, value) in lines().zip(lines().skip(1)) {
        if let Some((name, value)) = name.strip_prefix("name:").zip(value.strip_prefix("value:")) {
            mask.learn(&format!("{}={}", name.trim(), value.trim()));
        }
    }
    let name =
        file.name.strip_prefix("./").unwrap_or(&file.name).replace(std::path::MAIN_SEPARATOR, "/");
    let is_below = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
    if !is_below || !mask.spares(&name) || name.contains(char::is_control) {
        return Err(tr!(
            "a patch names its file from a folder above it; run whyoom there, with a relative path",
            "补丁需要文件的相对路径；请在它所在的目录运行 whyoom"
        ));
    }
    let old: Vec<&str> = file.text.split_inclusive('\n').collect();
    let new: Vec<&str> = text.split_inclusive('\n').collect();
    let may_show =
        |line: &&str| mask.spares(line.trim_end_matches(['\r', '\n']).replace('\t', " ").as_str());
    let diff = TextDiff::configure().diff_slices(&old, &new);
    let changes = diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    let changes: Vec<Change> = changes.map(|op| (op.old_range(), op.new_range())).collect();
    if !changes
        .iter()
        .all(|(from, to)| old[from.clone()].iter().chain(&new[to.clone()]).all(may_show))
    {
        return Err(tr!(
            "the line to change holds something private, so there is no patch; the report has the change",
            "要修改的那一行含有隐私内容，因此不生成补丁；报告里有具体的改动"
        ));
    }

    let hunks = hunks(&changes, &old, may_show);
    let mut patch = format!("{PATCH_START}{title}\n");
    // To git, a hunk that ends with its change is at the end of the file.
    if hunks.iter().any(|(lines, changes)| {
        lines.end < old.len() && changes.iter().any(|(from, _)| from.end == lines.end)
    }) {
        patch += "# git apply --unidiff-zero\n";
    }
    let tab = if name.contains(' ') { "\t" } else { "" };
    patch += &format!("--- a/{name}{tab}\n+++ b/{name}{tab}\n");
    patch.extend(hunks.iter().map(|(lines, changes)| hunk(lines.clone(), changes, &old, &new)));
    Ok(patch)
}

/// The old lines, and the new ones that take their place.
type Change = (Range<usize>, Range<usize>);

/// The old lines that each hunk shows, and its changes. Context stops short of a private line.
fn hunks(
    changes: &[Change],
    old: &[&str],
    may_show: impl Fn(&&str) -> bool + Copy,
) -> Vec<(Range<usize>, Vec<Change>)> {
    let mut hunks: Vec<(Range<usize>, Vec<Change>)> = Vec::new();
    for change @ (from, _) in changes {
        let start = from.start
            - old[..from.start].iter().copied().rev().take(CONTEXT).take_while(may_show).count();
        let end =
            from.end + old[from.end..].iter().copied().take(CONTEXT).take_while(may_show).count();
        match hunks.last_mut().filter(|(lines, _)| start <= lines.end) {
            Some((lines, own)) => {
                lines.end = end;
                own.push(change.clone());
            }
            None => hunks.push((start..end, vec![change.clone()])),
        }
    }
    hunks
}

fn hunk(lines: Range<usize>, changes: &[Change], old: &[&str], new: &[&str]) -> String {
    let marked = |mark: char, lines: &[&str]| -> String {
        let end =
            |line: &str| if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
        lines.iter().map(|line| format!("{mark}{line}{}", end(line))).collect()
    };
    let (mut body, mut shown, mut len) = (String::new(), lines.start, lines.len());
    for (from, to) in changes {
        body.extend([
            marked(' ', &old[shown..from.start]),
            marked('-', &old[from.clone()]),
            marked('+', &new[to.clone()]),
        ]);
        (shown, len) = (from.end, len + to.len() - from.len());
    }
    let start = changes.first().map_or(0, |(from, to)| to.start + lines.start - from.start);
    // An empty range is named by the line before it.
    let range = |start: usize, len: usize| format!("{},{len}", start + usize::from(len > 0));
    format!(
        "@@ -{} +{} @@\n{body}{}",
        range(lines.start, lines.len()),
        range(start, len),
        marked(' ', &old[shown..lines.end])
    )
}
