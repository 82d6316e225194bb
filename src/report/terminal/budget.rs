//! The budget as a picture against the device, and the plan that follows from it.

use anstyle::AnsiColor as Color;
use unicode_width::UnicodeWidthStr;

use super::{DIM, Screen};
use crate::fixes::Plan;
use crate::memory::{Budget, Holding};
use crate::report::sums::{self, Row};
use crate::report::{Estimate, bar, words};
use crate::vocab::{Bytes, Text};

/// What the words beside the bar take.
const BESIDE: usize = 42;

fn look(holding: Holding) -> (&'static str, Color) {
    match holding {
        Holding::Weights => ("█", Color::Blue),
        Holding::Gradients => ("▓", Color::Cyan),
        Holding::Optimizer | Holding::Cache => ("▒", Color::Magenta),
        Holding::Activations => ("░", Color::Yellow),
        Holding::Logits => ("▚", Color::Red),
        Holding::Other => ("▪", Color::BrightBlack),
    }
}

impl Screen<'_> {
    pub(super) fn estimate(&mut self, estimate: &Estimate) {
        let color = match estimate.fits() {
            Some(true) => Color::Green,
            Some(false) => Color::Red,
            None => Color::Yellow,
        };
        self.line("", &estimate.headline(), Some(color.on_default().bold()));
        estimate.remark().iter().for_each(|remark| self.line("  ", remark, None));
        estimate.budget().iter().for_each(|budget| self.budget(budget));
        estimate.plan().iter().for_each(|plan| self.plan(plan));
    }

    pub(super) fn budget(&mut self, budget: &Budget) {
        let (rows, lang) = (sums::rows(budget), self.style.lang);
        self.out.push('\n');
        self.picture(budget, &rows);
        let names = rows.iter().map(|row| row.name.get(lang).width()).max().unwrap_or(0);
        for Row { holding, name, bytes, sum } in &rows {
            let (name, size) = (name.get(lang), Bytes::about(*bytes));
            let gap = " ".repeat(names - name.width());
            let text = format!("{name}{gap} {size:>9}  {}", sum.get(lang));
            // The glyph alone is painted, so it is no part of what is wrapped.
            let wrapped = super::wrap(&text, "    ", self.style.width);
            self.out += &format!("  {} {}", self.cells(*holding, 1), wrapped.trim_start());
        }
        sums::assumed(budget).iter().for_each(|text| self.line("  ", text, Some(DIM)));
    }

    fn cells(&self, holding: Holding, count: usize) -> String {
        let (glyph, color) = look(holding);
        self.paint(&glyph.repeat(count), Some(color.on_default()))
    }

    /// What the job needs, above a rule as long as what it can have.
    fn picture(&mut self, budget: &Budget, rows: &[Row]) {
        let (lang, has_words_beside) = (self.style.lang, self.style.width >= 2 * BESIDE - 4);
        let width = if has_words_beside {
            self.style.width - BESIDE
        } else {
            self.style.width.saturating_sub(4)
        };
        let parts: Vec<(Holding, u64)> =
            rows.iter().map(|row| (row.holding, row.bytes as u64)).collect();
        let cells = bar::cells(&parts, budget.limit() as u64, width);
        let drawn: String =
            cells.iter().map(|&(holding, count)| self.cells(holding, count)).collect();
        let rule =
            (budget.limit() / budget.needed().max(budget.limit()) * width as f64).round() as usize;
        let rule = format!("└{}┘", "─".repeat(rule.saturating_sub(2)));
        let lines = [
            (cells.iter().map(|(_, count)| count).sum(), drawn, sums::needs(budget)),
            (rule.width(), rule, sums::room(budget)),
        ];
        for (used, drawn, label) in &lines {
            let gap = " ".repeat(width.saturating_sub(*used));
            self.out += &match has_words_beside {
                true => format!("  {drawn}{gap}  {}\n", label.get(lang)),
                false => format!("  {drawn}\n"),
            };
        }
        if !has_words_beside {
            self.line("  ", &words::list(lines.map(|(.., label)| label)), None);
        }
    }

    pub(super) fn plan(&mut self, plan: &Plan) {
        let color = if plan.fits() { Color::Green } else { Color::Red };
        self.out.push('\n');
        self.line("", &sums::verdict(plan), Some(color.on_default().bold()));
        for step in plan.steps.iter().filter(|_| plan.fits()) {
            self.line_with_tag("  - ", &step.action, None, Some(sums::worth(step)));
        }
        sums::outlook(plan).iter().for_each(|text: &Text| self.line("  - ", text, None));
        for spelled in plan.spelled.iter().filter(|_| plan.fits()) {
            words::goes_in(spelled).iter().for_each(|place| self.line("    ", place, None));
            self.spelled("    ", spelled, true);
        }
    }
}
