//! What each cause, fix and tool is. Reports, `whyoom explain` and the reference share this text.

use serde_json::{Value, json};

use super::terminal::wrap;
use super::words::cost_name;
use super::{Format, Style, catalogue, json};
use crate::causes;
use crate::fixes;

use crate::vocab::{Cause, Fix, Lang, Text, tr};

/// The page of the cause, fix or tool with this id. `None` if there is no such id.
pub fn explain(id: &str, style: &Style) -> Option<String> {
    if let Some(tool) = catalogue::find(id) {
        return Some(catalogue::page(tool, style));
    }
    let page = Cause::from_id(id).map(of_cause).or_else(|| Fix::from_id(id).map(of_fix))?;
    Some(match style.format {
        Format::Text => as_text(&page, style),
        Format::Markdown => as_markdown(&page, style.lang).trim_start().to_owned(),
        Format::Json | Format::JsonLine => json::write(&as_json(&page, style.lang), style),
    })
}

fn as_text(page: &Page, style: &Style) -> String {
    let mut text = wrap(&format!("{}: {}", page.id, page.title.get(style.lang)), "", style.width);
    for paragraph in &page.paragraphs {
        text += "\n";
        text += &wrap(paragraph.get(style.lang), "", style.width);
    }
    if !page.rows.is_empty() {
        text += "\n";
    }
    text + &table(&page.rows, style)
}

fn as_markdown(Page { id, is_cause, title, paragraphs, rows }: &Page, lang: Lang) -> String {
    let mut text = format!("\n### {id}\n\n**{}**\n", title.get(lang));
    text.extend(paragraphs.iter().map(|paragraph| format!("\n{}\n", paragraph.get(lang))));
    text += if rows.is_empty() { "" } else { "\n" };
    text.extend(rows.iter().map(|(name, what)| match is_cause {
        true => format!("- [{name}](#{name}): {}\n", what.get(lang)),
        false => format!("- {name}: `{}`\n", what.get(lang)),
    }));
    text
}

fn as_json(Page { id, is_cause, title, paragraphs, rows }: &Page, lang: Lang) -> Value {
    let (kind, list, [name, what]) = match is_cause {
        true => ("cause", "fixes", ["id", "summary"]),
        false => ("fix", "spellings", ["tool", "code"]),
    };
    // A cause's last paragraph only introduces its fixes.
    let text =
        paragraphs[..paragraphs.len() - usize::from(*is_cause)].iter().map(|text| text.get(lang));
    let rows: Vec<Value> =
        rows.iter().map(|row| json!({name: row.0, what: row.1.get(lang)})).collect();
    json!({"id": id, "kind": kind, "title": title.get(lang), "text": text.collect::<Vec<_>>(), list: rows})
}

/// A line for every cause and fix and the names of the tools, or in JSON and Markdown their pages.
pub fn explain_all(style: &Style) -> String {
    let lang = style.lang;
    let pages = || {
        [
            Cause::ALL.iter().copied().map(of_cause).collect::<Vec<_>>(),
            Fix::ALL.iter().copied().map(of_fix).collect(),
        ]
    };
    match style.format {
        Format::Text => list(style),
        Format::Markdown => {
            let [causes, fixes] = pages()
                .map(|pages| pages.iter().map(|page| as_markdown(page, lang)).collect::<String>());
            tr!("## Causes\n{causes}\n## Fixes\n{fixes}", "## 原因\n{causes}\n## 解决办法\n{fixes}")
                .get(lang)
                .to_owned()
        }
        Format::Json | Format::JsonLine => {
            let [causes, fixes] = pages()
                .map(|pages| pages.iter().map(|page| as_json(page, lang)).collect::<Value>());
            json::write(
                &json!({"causes": causes, "fixes": fixes, "tools": catalogue::all_as_json(lang)}),
                style,
            )
        }
    }
}

fn list(style: &Style) -> String {
    let causes: Vec<Row> = Cause::ALL
        .iter()
        .map(|&cause| (cause.id(), causes::rule(cause).page.title.into()))
        .collect();
    let fixes: Vec<Row> =
        Fix::ALL.iter().map(|&fix| (fix.id(), fixes::remedy(fix).page.name.into())).collect();
    let (causes, fixes) = (table(&causes, style), table(&fixes, style));
    let tools = wrap(
        &catalogue::listed().map(|tool| tool.name).collect::<Vec<_>>().join(", "),
        "  ",
        style.width,
    );
    let list = tr!(
        "causes\n{causes}\nfixes\n{fixes}\ntools\n{tools}\nFor one of them: whyoom explain ID\n",
        "原因\n{causes}\n解决办法\n{fixes}\n工具\n{tools}\n查看某一项：whyoom explain ID\n"
    );
    list.get(style.lang).to_owned()
}

type Row = (&'static str, Text);

struct Page {
    id: &'static str,
    is_cause: bool,
    title: Text,
    paragraphs: Vec<Text>,
    rows: Vec<Row>,
}

fn of_cause(cause: Cause) -> Page {
    let causes::Rule { page, fixes, .. } = causes::rule(cause);
    let check = page.check;
    Page {
        id: cause.id(),
        is_cause: true,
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
        id: fix.id(),
        is_cause: false,
        title: page.action.into(),
        paragraphs: vec![page.about.into(), tr!("Cost: {cost}.", "影响：{cost}。", cost)],
        rows: catalogue::listed()
            .filter_map(|tool| {
                let rows =
                    tool.options.iter().filter(|row| fixes::remedy(fix).is_made_by(fix, row));
                let code = rows.into_iter().find_map(|row| fixes::example(tool, row))?;
                Some((tool.name, Text::plain(catalogue::on_one_line(&code))))
            })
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

    #[test]
    fn the_reference_is_current() {
        let opening = "# Causes and fixes\n\n`whyoom explain ID` prints the same pages, in English or Chinese.";
        let pages = explain_all(&Style { format: Format::Markdown, ..Style::default() });
        crate::generated::assert_doc_is_current(
            "docs/reference.md",
            &format!("{opening}\n\n{pages}"),
        );
    }
}
