//! Several runs as a table, above the report on one of them.

use super::Page;
use crate::report::comparison::MAX_COLUMNS;
use crate::report::{Comparison, Style};
use crate::vocab::tr;

/// What GitHub allows, with the report, has room for this many rows.
const MAX_ROWS: usize = 40;

pub(in crate::report) fn render_comparison(comparison: &Comparison, style: &Style) -> String {
    let (mut page, table) = (Page::new(&comparison.report, style), comparison.table(MAX_COLUMNS));
    table.iter().flatten().for_each(|cell| page.mask.learn(cell.get(style.lang)));
    page.title(tr!("runs of one job", "同一任务的多次运行"));
    for (nth, row) in table.iter().take(1 + MAX_ROWS).enumerate() {
        let cells: Vec<String> = row.iter().map(|cell| page.text(cell)).collect();
        page.push(&format!("| {} |", cells.join(" | ")));
        if nth == 0 {
            page.push(&format!("|{}", " --- |".repeat(row.len())));
        }
    }
    let more = table.len().checked_sub(1 + MAX_ROWS).filter(|&more| more > 0);
    let more = more.map(|more| tr!("{more} more runs are not listed", "另有 {more} 次运行未列出"));
    for sentence in
        more.into_iter().chain(comparison.sentences(MAX_COLUMNS)).chain(comparison.lead())
    {
        page.paragraph(&sentence);
    }
    match comparison.report.incidents.is_empty() {
        true => page.out,
        false => format!("{}\n{}", page.out, super::render(&comparison.report, style)),
    }
}
