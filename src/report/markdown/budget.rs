//! The budget and the plan, in a report or on their own.

use super::{Page, REPORT_START, capitalized};
use crate::fixes::Plan;
use crate::memory::Budget;
use crate::report::{Estimate, Style, sums, words};
use crate::vocab::{Bytes, tr};

pub(in crate::report) fn render_estimate(estimate: &Estimate, style: &Style) -> String {
    let mut page = Page::new(&estimate.report, style);
    page.push(REPORT_START);
    page.title(estimate.headline());
    estimate.remark().iter().for_each(|remark| page.paragraph(remark));
    estimate.budget().iter().for_each(|budget| page.budget(budget));
    estimate.plan().iter().for_each(|plan| page.plan(plan));
    page.footer(&estimate.report, 0);
    page.out
}

impl Page {
    pub(super) fn budget(&mut self, budget: &Budget) {
        let (needs, room) = (sums::needs(budget), sums::room(budget));
        self.heading(
            3,
            &tr!("Budget: {needs}, with {room}", "显存预算：{needs}，{room}", needs, room),
        );
        self.push("| | | |\n| --- | ---: | --- |");
        for row in sums::rows(budget) {
            let sum = self.text(&row.sum);
            self.push(&format!(
                "| {} | {} | {sum} |",
                row.name.get(self.lang),
                Bytes::about(row.bytes)
            ));
        }
        if let Some(assumed) = sums::assumed(budget).map(|assumed| self.text(&assumed)) {
            self.push(&format!("\n<sub>{assumed}</sub>"));
        }
    }

    pub(super) fn plan(&mut self, plan: &Plan) {
        self.heading(3, &capitalized(sums::verdict(plan)));
        let steps = plan.steps.iter().filter(|_| plan.fits()).map(|step| {
            let (action, worth) = (&step.action, sums::worth(step));
            tr!("{action} ({worth})", "{action}（{worth}）", action, worth)
        });
        for item in steps.chain(sums::outlook(plan)) {
            let item = self.text(&item);
            self.push(&format!("- {item}"));
        }
        for spelled in plan.spelled.iter().filter(|_| plan.fits()) {
            let place = self
                .text(&words::goes_in(spelled).unwrap_or_else(|| tr!("to paste:", "可直接粘贴：")));
            self.push(&format!("- {place}"));
            self.block("  ", &spelled.code);
            self.command("  ", spelled);
        }
    }
}
