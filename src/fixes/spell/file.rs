//! Makes edits in the text of a configuration file, and leaves the rest of it as it is.

use super::edit::{Edit, Literal};
use super::write;
use crate::facts::{Config, Section};
use crate::tools::Syntax;

/// One of the user's files with edits made.
pub(super) struct Revised {
    pub(super) text: String,
    /// Of the first edit.
    pub(super) line: u64,
    /// The edits as the file has them, where that is not as they are written elsewhere.
    pub(super) code: Option<String>,
}

/// Gives each edit the name that its option has in the file, sections and all.
pub(super) fn use_its_names(config: &Config, edits: &mut Vec<Edit>) {
    *edits = edits.iter().flat_map(Edit::leaves).collect();
    for edit in edits {
        if let Some(entry) = config.entry(&edit.name) {
            edit.name.clone_from(&entry.name);
            // A tool that is given a number as a string may need it so.
            let is_quoted = entry
                .span
                .as_ref()
                .is_some_and(|span| config.text[span.clone()].starts_with(['"', '\'']));
            if let Literal::Known(value) = &mut edit.value
                && is_quoted
                && entry.value.starts_with(|c: char| c.is_ascii_digit())
                && value.parse::<f64>().is_ok()
            {
                *value = format!("{value:?}");
            }
        }
    }
}

/// `None` if any edit cannot be made for sure.
pub(super) fn revise(config: &Config, edits: &[Edit]) -> Option<Revised> {
    let (first, rest) = edits.split_first()?;
    let mut revised = make(config, first)?;
    for edit in rest {
        revised = make(&revised, edit)?;
    }
    let holder = if first.value == Literal::Removed { config } else { &revised };
    let line = holder.line_at(holder.entry(&first.name)?.at);
    Some(Revised { text: revised.text, line, code: None })
}

fn make(config: &Config, edit: &Edit) -> Option<Config> {
    let mut text = config.text.clone();
    let own = config.data.entries.iter().rfind(|entry| entry.name == edit.name);
    match own.map(|entry| entry.span.clone()) {
        Some(Some(span)) if edit.value == Literal::Removed => {
            text.replace_range(line_start(&text, span.start)..next_line(&text, span.end), "");
        }
        Some(Some(span)) => {
            let gap = if span.is_empty() { " " } else { "" };
            text.replace_range(span, &format!("{gap}{}", write::value(&edit.value, config.syntax)));
        }
        Some(None) => return None,
        None => {
            let (at, new) = addition(config, edit)?;
            text.insert_str(at, &new.replace('\n', config.line_end()));
        }
    }
    let revised = Config::parse(&config.name, config.syntax, text).ok()?;
    // Nothing else may have changed, whatever the file's layout.
    let others = |config: &Config| {
        let entries = config
            .data
            .entries
            .iter()
            .filter(|entry| entry.name != edit.name && entry.span.is_some());
        entries.map(|entry| (entry.name.clone(), entry.value.clone())).collect::<Vec<_>>()
    };
    let is_there = revised.data.entries.iter().any(|entry| entry.name == edit.name);
    (others(&revised) == others(config) && is_there != (edit.value == Literal::Removed))
        .then_some(revised)
}

/// The text of a new entry, and its place at the end of the innermost section that exists.
fn addition(config: &Config, edit: &Edit) -> Option<(usize, String)> {
    let rest = |outer: &str| match outer {
        "" => Some(edit.name.as_str()),
        _ => edit.name.strip_prefix(outer)?.strip_prefix('.'),
    };
    if config.data.entries.iter().any(|entry| rest(&entry.name).is_some()) {
        return None;
    }
    let around =
        config.data.sections.iter().filter_map(|section| Some((section, rest(&section.name)?)));
    let (&Section { first, end, is_inline, .. }, name) =
        around.min_by_key(|(_, name)| name.len())?;
    let (edit, text) = (Edit::new(name, edit.value.clone()), config.text.as_str());
    let tree = write::tree(&[&edit], config.syntax);
    let lead = first.map_or("", |first| &text[line_start(text, first)..first]);
    if is_inline {
        let joint = match first {
            None => String::new(),
            Some(_) if lead.trim().is_empty() => format!(",\n{lead}"),
            Some(_) => ", ".to_owned(),
        };
        return Some((end, joint + &write::fields(&tree, config.syntax)));
    }
    let lines = match config.syntax {
        Syntax::Yaml => write::yaml(&tree, lead.trim_start_matches('\u{feff}').len()),
        _ => write::fields(&tree, config.syntax) + "\n",
    };
    let at = if end == 0 { 0 } else { next_line(text, end) };
    Some((at, if at == 0 || text[..at].ends_with('\n') { lines } else { format!("\n{lines}") }))
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |end| at + end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn revised(syntax: Syntax, text: &str, name: &str, value: &str) -> Option<String> {
        let config = Config::parse("file", syntax, text.to_owned()).unwrap();
        let mut edits = vec![Edit::new(name, Literal::Known(value.to_owned()))];
        use_its_names(&config, &mut edits);
        revise(&config, &edits).map(|revised| revised.text)
    }

    #[test]
    fn a_value_is_replaced_or_added_and_all_else_stays() {
        use Syntax::*;
        for (syntax, text, name, expected) in [
            (Yaml, "# 注\nbs: 8  # why\nlr: 3", "bs", "# 注\nbs: 4  # why\nlr: 3"),
            (Yaml, "t:\n  bs: '8' # why\n", "bs", "t:\n  bs: \"4\" # why\n"),
            (Yaml, "bs: # unset\nlr: 3\n", "bs", "bs: 4 # unset\nlr: 3\n"),
            (Yaml, "lr: 3 # why\r\n# end\r\n", "a.bs", "lr: 3 # why\r\na:\r\n  bs: 4\r\n# end\r\n"),
            (
                Yaml,
                "a:\n    x: [1,\n      2]\nb: 1",
                "a.bs",
                "a:\n    x: [1,\n      2]\n    bs: 4\nb: 1",
            ),
            (Yaml, "a: |\n  text\n", "bs", "a: |\n  text\nbs: 4\n"),
            (Yaml, "a: {x: 1}", "a.bs", "a: {x: 1, bs: 4}"),
            (Json, "{\n\t\"a\": {}\n}", "a.bs", "{\n\t\"a\": {\"bs\": 4}\n}"),
            (Json, "{\n\t\"a\": \"x\"\n}", "b.bs", "{\n\t\"a\": \"x\",\n\t\"b\": {\"bs\": 4}\n}"),
            (Toml, "lr = 3 # why\n[a]\nx = 1", "bs", "lr = 3 # why\nbs = 4\n[a]\nx = 1"),
            (Toml, "[a]\nx = 1\n[b]\nbs = \"8,8\"", "bs", "[a]\nx = 1\n[b]\nbs = \"4\""),
        ] {
            assert_eq!(revised(syntax, text, name, "4").as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_cannot_be_changed_for_sure_is_left() {
        for (text, name) in [("bs: [8, 16]", "bs"), ("a: 1", "a.bs"), ("x: &n 8\nbs: *n", "bs")] {
            assert_eq!(revised(Syntax::Yaml, text, name, "4"), None, "{text}");
        }
    }
}
