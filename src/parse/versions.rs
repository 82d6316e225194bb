//! The versions of software that a log states.

use super::standing;
use crate::read::{Doc, Span};
use crate::tools::{TOOLS, Tool};
use crate::vocab::Version;

/// What to call each thing that tools run on, and what it is called in logs.
const PYTHON: (&str, &str) = ("Python", "python");
const SYSTEM: [(&str, &str); 4] =
    [("CUDA", "cuda"), ("cuDNN", "cudnn"), ("NCCL", "nccl"), ("driver", "driver")];

/// After these, a version is not the one that is installed. Nor is a checkpoint's `NAME_version`.
#[rustfmt::skip]
const OTHER_RELEASES: &[&str] = &["deprecated", "removed",  "requires", "trained with", "existing",
    "uninstall", "worked", "upgrad", "recommend", "starting from", "sentence-", "sentence_"];

/// Enough mentions of a name to find its version among paths.
const MAX_MENTIONS: usize = 400;

pub(super) fn triggers() -> impl Iterator<Item = &'static str> {
    let dated = TOOLS.iter().flat_map(|tool| tool.old_words.iter().chain(tool.new_words));
    software().map(|(_, name)| name).chain(dated.map(|&(words, _)| words))
}

fn software() -> impl Iterator<Item = (&'static str, &'static str)> {
    // Of the tools in one package, the innermost has its name.
    let is_innermost =
        |tool: &&Tool| TOOLS.iter().rfind(|other| other.package == tool.package) == Some(tool);
    let packages = TOOLS.iter().rev().filter(is_innermost).flat_map(|tool| {
        tool.package.into_iter().chain(tool.announces).map(|name| (tool.title, name))
    });
    [PYTHON].into_iter().chain(packages).chain(SYSTEM)
}

/// Each as the first of `docs` to state it does.
pub(crate) fn versions<'a>(
    docs: impl Iterator<Item = &'a Doc> + Clone,
) -> Vec<(&'static str, String)> {
    let stated = software()
        .filter_map(|(title, name)| Some((title, docs.clone().find_map(|doc| stated(doc, name))?)));
    let mut versions: Vec<_> = stated.collect();
    versions.dedup_by_key(|(title, _)| *title);
    versions
}

pub(crate) fn stated_version<'a>(
    mut docs: impl Iterator<Item = &'a Doc>,
    tool: &Tool,
) -> Option<String> {
    docs.find_map(|doc| {
        tool.package.into_iter().chain(tool.announces).find_map(|name| stated(doc, name))
    })
}

/// The earliest and the latest release that a tool can be, by its wording or else by what is stated.
pub(crate) fn releases<'a>(
    docs: impl Iterator<Item = &'a Doc> + Clone,
    tool: &Tool,
) -> [Option<Version>; 2] {
    let stated = stated_version(docs.clone(), tool).and_then(|version| {
        let mut numbers = version.split('.').map(|number| number.parse().ok());
        Some(Version(numbers.next()??, numbers.next()??))
    });
    let shown = |dated: &'static [(&str, Version)]| {
        let is_shown = |words: &str| docs.clone().any(|doc| doc.find(words).next().is_some());
        dated.iter().filter(move |(words, _)| is_shown(words)).map(|&(_, version)| version)
    };
    [shown(tool.new_words).chain(stated).max(), shown(tool.old_words).chain(stated).min()]
}

fn stated(doc: &Doc, name: &str) -> Option<String> {
    let is_whole = |span: &Span| {
        let before = doc.slice(
            doc.line_at(span.start).span.start.max(span.start.saturating_sub(40))..span.start,
        );

        let word = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let clause = before.rsplit(',').next().unwrap_or_default().to_ascii_lowercase();
        let is_of_another = OTHER_RELEASES.iter().any(|words| clause.contains(words))
            || doc.slice(span.end..span.end + 9) == "_version\"";
        (doc.starts_word(span.start) || word.eq_ignore_ascii_case("py"))
            && !is_of_another
            && !standing::is_comment(doc, span.start)
    };
    let mut mentions = doc.find(name).take(MAX_MENTIONS).filter(is_whole);
    mentions.find_map(|span| version(doc.slice(span.end..span.end + 80)))
}

fn version(after_name: &str) -> Option<String> {
    let joint = [' ', ':', '=', '-', '_', '"', '\''];
    let rest = after_name.trim_start_matches(joint);
    let rest = ["version", "Version", "v"]
        .iter()
        .find_map(|word| rest.strip_prefix(word))
        .unwrap_or(rest)
        .trim_start_matches(joint);
    let end = rest
        .find(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '+'))
        .unwrap_or(rest.len());
    let version = rest[..end].trim_end_matches('.');
    let mut parts = version.split('.');
    let is_number = |part: Option<&str>| part.is_some_and(|part| part.parse::<u16>().is_ok());
    let is_size = rest[end..].trim_start().starts_with(['G', 'M']) && rest[end..].contains('B');
    (is_number(parts.next()) && is_number(parts.next()) && !is_size).then(|| version.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::doc_of;

    #[test]
    fn the_version_is_the_one_that_is_installed() {
        for other in [
            "# torch==1.13",
            "Deprecated since PyTorch 1.9",
            "Found existing installation: torch 2.1.0",
            "x requires torch==2.4.0,",
            "\"torch_version\": \"1.8\"",
            "functorch 0.2",
        ] {
            assert_eq!(
                stated(&doc_of(&format!("{other}\ntorch   2.5.1")), "torch").as_deref(),
                Some("2.5.1"),
                "{other}"
            );
        }
    }
}
