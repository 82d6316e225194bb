//! Each tool's page: the options that are advised for it, and the releases that they were read from.

use serde::Serialize;

use super::terminal::wrap;
use super::{Format, Style, json};
use crate::fixes;
use crate::tools::{Change, Layer, Release, Row, TOOLS, Tool};
use crate::vocab::{Fix, Key, Lang, Text, tr};

#[derive(Serialize)]
pub(super) struct Page {
    id: &'static str,
    kind: &'static str,
    title: &'static str,
    checked: Vec<Checked>,
    /// The tools whose options it takes too.
    built_on: Vec<&'static str>,
    options: Vec<Entry>,
}

#[derive(Serialize)]
struct Checked {
    source: &'static str,
    name: &'static str,
    version: &'static str,
}

#[derive(Serialize, PartialEq)]
struct Entry {
    /// The id of the fix that it makes, or of the setting that it is.
    purpose: &'static str,
    code: String,
    /// The options that the code gives. Empty for a statement or a command.
    names: Vec<&'static str>,
    default: Option<&'static str>,
    note: Option<String>,
}

/// Those that have something to advise, by name.
pub(super) fn listed() -> impl Iterator<Item = &'static Tool> {
    let mut tools: Vec<_> = TOOLS
        .iter()
        .filter(|tool| tool.layer != Layer::Script && !tool.checked.is_empty())
        .collect();
    tools.sort_by_key(|tool| tool.name);
    tools.into_iter()
}

/// By its id, its title or its package, however those are joined.
pub(super) fn find(name: &str) -> Option<&'static Tool> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let names = |tool: &&Tool| {
        [Some(tool.name), Some(tool.title), tool.package]
            .map(|own| own.map(letters) != Some(letters(name)))
    };
    let best = TOOLS.iter().filter(|tool| tool.layer != Layer::Script).min_by_key(names)?;
    names(&best).contains(&false).then_some(best)
}

pub(super) fn page(tool: &'static Tool, style: &Style) -> String {
    let page = Page::of(tool, style.lang);
    match style.format {
        Format::Text => page.as_text(style),
        Format::Markdown => page.as_markdown(style.lang),
        Format::Json | Format::JsonLine => json::write(&serde_json::json!(page), style),
    }
}

pub(super) fn all_as_json(lang: Lang) -> Vec<Page> {
    listed().map(|tool| Page::of(tool, lang)).collect()
}

pub(super) fn on_one_line(code: &str) -> String {
    code.lines().map(str::trim).collect::<Vec<_>>().join(" ⏎ ")
}

impl Page {
    fn of(tool: &'static Tool, lang: Lang) -> Self {
        let checked = |&release| {
            let (source, name, version) = match release {
                Release::Pip(name, version) => ("pip", name, version),
                Release::Git(name, version) => ("git", name, version),
                Release::Debian(name, version) => ("debian", name, version),
                Release::Conda(name, version) => ("conda", name, version),
            };
            Checked { source, name, version }
        };
        let mut options: Vec<Entry> = Vec::new();
        for entry in tool.options.iter().filter_map(|row| Entry::of(tool, row, lang)) {
            if !options
                .iter()
                .any(|known| (known.purpose, &known.code) == (entry.purpose, &entry.code))
            {
                options.push(entry);
            }
        }
        Self {
            id: tool.name,
            kind: "tool",
            title: tool.title,
            checked: tool.checked.iter().map(checked).collect(),
            built_on: tool.built_on.iter().map(|under| under.name).collect(),
            options,
        }
    }

    fn opening(&self) -> Text {
        let releases =
            self.checked.iter().map(|Checked { name, version, .. }| format!("{name} {version}"));
        let (releases, under) = (releases.collect::<Vec<_>>().join(", "), self.built_on.join(", "));
        let sentences = [
            (!releases.is_empty())
                .then(|| tr!("Checked against {releases}.", "已对照 {releases} 核实。")),
            (!under.is_empty())
                .then(|| tr!("It also takes options of {under}.", "它也接受 {under} 的选项。")),
            self.options.is_empty().then(|| {
                tr!(
                    "It is recognised, and has no options of its own here.",
                    "能识别它，但这里没有它自己的选项。"
                )
            }),
        ];
        Text::join(sentences.into_iter().flatten(), " ")
    }

    fn as_text(&self, style: &Style) -> String {
        let mut text = format!("{}: {}\n\n", self.id, self.title);
        text += &wrap(self.opening().get(style.lang), "", style.width);
        let mut purpose = "";
        let mut options: Vec<&Entry> = self.options.iter().collect();
        options.sort_by_key(|entry| {
            self.options.iter().position(|first| first.purpose == entry.purpose)
        });
        for entry in options {
            if std::mem::replace(&mut purpose, entry.purpose) != purpose {
                text += &format!("\n{purpose}\n");
            }
            text.extend(entry.code.lines().map(|line| format!("  {line}\n")));
            let default = entry
                .default
                .map(|value| tr!("default {value}", "默认 {value}").get(style.lang).to_owned());
            let remarks: Vec<String> = default.into_iter().chain(entry.note.clone()).collect();
            text.extend(
                (!remarks.is_empty()).then(|| wrap(&remarks.join("; "), "      ", style.width)),
            );
        }
        text
    }

    fn as_markdown(&self, lang: Lang) -> String {
        let mut text =
            format!("## {}\n\n**{}**. {}\n", self.id, self.title, self.opening().get(lang));
        if !self.options.is_empty() {
            text += tr!("\n| for | write | default |\n", "\n| 用途 | 写法 | 默认值 |\n").get(lang);
            text += "| --- | --- | --- |\n";
        }
        text.extend(self.options.iter().map(|Entry { purpose, code, default, .. }| {
            let default = default.map(|value| format!("`{value}` ")).unwrap_or_default();
            format!("| {purpose} | `{}` | {default}|\n", on_one_line(code).replace('|', "\\|"))
        }));
        text
    }
}

impl Entry {
    fn of(tool: &'static Tool, row: &'static Row, lang: Lang) -> Option<Self> {
        let fix = Fix::ALL.iter().find(|&&fix| fixes::remedy(fix).is_made_by(fix, row));
        let purpose = match (fix, row.change) {
            (Some(fix), ..) => fix.id(),
            (None, Change::Set(Key::Batch | Key::Accumulation, _)) => Fix::ReduceBatch.id(),
            (None, Change::Set(key, _)) => key.id(),
            _ => return None,
        };
        let notes: Vec<&str> =
            [&row.action, &row.note].into_iter().flatten().map(|note| note.get(lang)).collect();
        Some(Self {
            purpose,
            code: fixes::example(tool, row)?,
            names: row.name().into_iter().chain(row.needs.iter().map(|&(name, _)| name)).collect(),
            default: row.default,
            note: (!notes.is_empty()).then(|| notes.join("; ")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_of_tools_is_current() {
        let opening = "# Tools\n\nThe options that whyoom advises, and the releases that they were read from. \
            Which one a job is given\ndepends on its release, its failure and what it has set. `…` is a value that \
            is worked out, and `⏎` a line break.\n`whyoom explain TOOL` prints one tool's, with notes.\n";
        let pages =
            listed().map(|tool| format!("\n{}", Page::of(tool, Lang::En).as_markdown(Lang::En)));
        crate::generated::assert_doc_is_current(
            "docs/tools.md",
            &(opening.to_owned() + &pages.collect::<String>()),
        );
    }

    #[test]
    fn a_tool_is_found_by_any_of_its_names() {
        for name in ["llama-factory", "LLaMA-Factory", "llamafactory"] {
            assert_eq!(find(name).map(|tool| tool.name), Some("llama-factory"));
        }
        assert!(find("").is_none() && find("llama").is_none());
    }
}
