//! What each cause and fix is. Reports, `whyoom explain` and the reference share this text.

use super::Style;
use super::terminal::wrap;
use super::words::cost_name;
use crate::causes;
use crate::fixes;
use crate::vocab::{Cause, Fix, Text, tr};

/// The page of the cause or fix with this id, as plain text. `None` if there is no such id.
pub fn explain(id: &str, style: &Style) -> Option<String> {
    let page = Cause::from_id(id).map(of_cause).or_else(|| Fix::from_id(id).map(of_fix))?;
    let mut text = wrap(&format!("{id}: {}", page.title.get(style.lang)), "", style.width);
    for paragraph in &page.paragraphs {
        text += "\n";
        text += &wrap(paragraph.get(style.lang), "", style.width);
    }
    if !page.rows.is_empty() {
        text += "\n";
    }
    Some(text + &table(&page.rows, style))
}

/// A line for every cause and fix.
pub fn explain_all(style: &Style) -> String {
    let causes: Vec<Row> = Cause::ALL
        .iter()
        .map(|&cause| (cause.id(), causes::rule(cause).page.title.into()))
        .collect();
    let fixes: Vec<Row> =
        Fix::ALL.iter().map(|&fix| (fix.id(), fixes::remedy(fix).page.name.into())).collect();
    let (causes, fixes) = (table(&causes, style), table(&fixes, style));
    let list = tr!(
        "causes\n{causes}\nfixes\n{fixes}\nFor one of them: whyoom explain ID\n",
        "原因\n{causes}\n解决办法\n{fixes}\n查看某一项：whyoom explain ID\n"
    );
    list.get(style.lang).to_owned()
}

type Row = (&'static str, Text);

struct Page {
    title: Text,
    paragraphs: Vec<Text>,
    rows: Vec<Row>,
}

fn of_cause(cause: Cause) -> Page {
    let causes::Rule { page, fixes, .. } = causes::rule(cause);
    let check = page.check;
    Page {
        title: page.title.into(),
        paragraphs: vec![
            page.about.into(),
            tr!("To confirm it, {check}.", "确认方法：{check}。", check),
            tr!("What to do:", "解决办法："),
        ],
        rows: fixes.iter().map(|&fix| (fix.id(), fixes::remedy(fix).page.action.into())).collect(),
    }
}

fn of_fix(fix: Fix) -> Page {
    let page = &fixes::remedy(fix).page;
    let cost = cost_name(fixes::remedy(fix).cost);
    Page {
        title: page.action.into(),
        paragraphs: vec![page.about.into(), tr!("Cost: {cost}.", "影响：{cost}。", cost)],
        rows: fixes::spellings(fix)
            .into_iter()
            .map(|(name, code)| (name, Text::plain(code)))
            .collect(),
    }
}

fn table(rows: &[Row], style: &Style) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter()
        .map(|(name, text)| wrap(text.get(style.lang), &format!("  {name:width$}  "), style.width))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pages as one Markdown document.
    fn reference() -> String {
        let mut text = String::from(
            "# Causes and fixes\n\n`whyoom explain ID` prints the same pages, in English or Chinese.\n",
        );
        let mut section =
            |heading: &str, pages: Vec<(&str, Page)>, row: fn(&str, &str) -> String| {
                text += &format!("\n## {heading}\n");
                for (id, page) in pages {
                    text += &format!("\n### {id}\n\n**{}**\n", page.title.en);
                    text.extend(
                        page.paragraphs.iter().map(|paragraph| format!("\n{}\n", paragraph.en)),
                    );
                    text += if page.rows.is_empty() { "" } else { "\n" };
                    text.extend(page.rows.iter().map(|(name, what)| row(name, &what.en)));
                }
            };
        section(
            "Causes",
            Cause::ALL.iter().map(|&cause| (cause.id(), of_cause(cause))).collect(),
            |id, what| format!("- [{id}](#{id}): {what}\n"),
        );
        section(
            "Fixes",
            Fix::ALL.iter().map(|&fix| (fix.id(), of_fix(fix))).collect(),
            |name, code| format!("- {name}: `{code}`\n"),
        );
        text
    }

    #[test]
    fn the_reference_is_current() {
        crate::generated::assert_doc_is_current("docs/reference.md", &reference());
    }
}
