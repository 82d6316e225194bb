//! Whether words in a log state a fact, or are commented out, denied or merely listed.

use crate::read::{Doc, Origin};

/// How much of a line is looked at before a place.
const LEAD: usize = 400;

const DIRECTIVES: [&str; 5] = ["#SBATCH", "#PBS", "#BSUB", "#$", "#!"];

#[rustfmt::skip]
const NEGATIONS: &[&str] = &["no", "not", "non", "without", "wo", "never", "unlike", "no module named", "instead of",
    "rather than", "not using", "not use", "not under", "not with", "not in", "not on", "n't use",
    "n't using", "不是", "不用", "没用", "没有用", "未使用", "不使用"];

const CONFIG_FILES: [&str; 7] = [".yaml", ".yml", ".json", ".toml", ".ini", ".cfg", ".conf"];
const SCRIPTS: [&str; 6] = [".sh", ".bash", ".sbatch", ".slurm", ".pbs", ".py"];

pub(super) fn is_config_file(doc: &Doc) -> bool {
    doc.name().is_some_and(|name| CONFIG_FILES.iter().any(|end| name.ends_with(end)))
}

/// Whether `at` is in something that was written to be run or loaded, and not printed.
fn is_source(doc: &Doc, at: usize) -> bool {
    let is_script = doc.name().is_some_and(|name| SCRIPTS.iter().any(|end| name.ends_with(end)));
    is_script
        || is_config_file(doc)
        || doc.text().starts_with("#!")
        || doc.line_at(at).origin == Origin::CodeCell
}

pub(super) fn is_stated(doc: &Doc, at: usize) -> bool {
    !is_comment(doc, at) && !is_negated(doc, at) && !is_switched_off(doc, at)
}

pub(super) fn is_comment(doc: &Doc, at: usize) -> bool {
    let line = doc.line_at(at);
    let opening =
        doc.slice(line.span.start..line.span.end.min(line.span.start + LEAD)).trim_start();
    let lead = doc.slice(line.span.start.max(at.saturating_sub(LEAD))..at).trim_start();
    // A flattened traceback goes on after a comment, and busybox's prompt is `/ #`.
    let trailing = [" # ", " // "].iter().filter_map(|mark| lead.rsplit_once(mark));
    if trailing.into_iter().any(|(code, rest)| {
        !rest.contains("File \"")
            && (code.contains(['=', ':', '(', '\\']) || code.contains(" --") || is_source(doc, at))
    }) {
        return true;
    }
    if ["REM ", "<!--", "; "].iter().any(|mark| opening.starts_with(mark)) {
        return true;
    }
    if !opening.starts_with('#') && !opening.starts_with("//")
        || DIRECTIVES.iter().any(|mark| opening.starts_with(mark))
    {
        return false;
    }
    // In a log, the same mark is root's prompt, a banner's rule, a heading or a build's step.
    let rest = opening[1..].trim_start();
    let is_command = rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '.')
        && rest.contains(" -")
        && !rest.contains(": ")
        && !is_beside_its_like(doc, at, rest);
    is_source(doc, at)
        || !(is_command
            || is_heading(doc, at)
            || rest.starts_with('#')
            || opening[1..].starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a neighbouring line runs the same program with no `#`, which is then no prompt.
fn is_beside_its_like(doc: &Doc, at: usize, command: &str) -> bool {
    let program = command.split(' ').next().unwrap_or(command);
    doc.slice(doc.around(at, 2, 2))
        .lines()
        .take(5)
        .any(|line| line.trim_start_matches(['$', ' ']).starts_with(program))
}

/// A comment is followed by its code, and a heading by a blank line or another heading.
fn is_heading(doc: &Doc, at: usize) -> bool {
    let line = doc.line_at(at);
    let text = doc.slice(line.span.clone());
    let is_title = text
        .strip_prefix("# ")
        .is_some_and(|title| !title.starts_with(char::is_lowercase) && !title.contains(['=', '_']));
    let next = doc.lines().get(doc.row(at) + 1);
    is_title
        && next.is_some_and(|next| {
            next.number > line.number + 1 || doc.slice(next.span.clone()).starts_with("##")
        })
}

/// `deepspeed=None` in a dump of arguments.
fn is_switched_off(doc: &Doc, at: usize) -> bool {
    let after_name = doc
        .slice(at..at + 60)
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_\"' .".contains(c));
    let value = after_name.strip_prefix(['=', ':']).map_or("", str::trim_start);
    ["None", "null", "False", "false"].iter().any(|off| value.starts_with(off))
}

fn is_negated(doc: &Doc, at: usize) -> bool {
    let lead = doc.slice(doc.line_at(at).span.start.max(at.saturating_sub(48))..at).to_lowercase();
    let lead = lead.trim_end_matches([' ', '_', '-', '`', '\'']);
    // In "not using this or that", the denial reaches both.
    let lead = lead
        .strip_suffix(" or")
        .or(lead.strip_suffix(" nor"))
        .and_then(|first| first.rsplit_once(' '))
        .map_or(lead, |(before, _)| before);
    NEGATIONS.iter().filter_map(|words| Some((words, lead.strip_suffix(words)?))).any(
        |(words, before)| {
            words.starts_with("n't")
                || !words.is_ascii()
                || !before.ends_with(|c: char| c.is_ascii_alphabetic())
        },
    )
}

/// Whether `at` is in a list of what is installed, which says nothing about what ran.
pub(super) fn is_listed(doc: &Doc, at: usize) -> bool {
    let is_entry = |row: usize| {
        let text = doc.lines().get(row).map_or("", |line| doc.slice(line.span.clone())).trim();
        text.split_once("==").or(text.split_once("  ")).is_some_and(|(name, version)| {
            !name.contains(' ') && version.trim_start().starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let row = doc.row(at);
    let is_requirements =
        doc.name().is_some_and(|name| name.contains("requirements") && name.ends_with(".txt"));
    is_requirements
        || is_entry(row)
            && (row.saturating_sub(8)..=row + 8).filter(|&row| is_entry(row)).count() > 8
}
