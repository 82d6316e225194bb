//! Whether a job will fit on its next run.

use super::{Format, Incident, Report, Style, json, markdown, terminal};
use crate::fixes::Plan;
use crate::memory::Budget;
use crate::vocab::{Bytes, Key, Text, tr};

/// What a job needs on a card before it runs, and what to change if that is too much.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// Its one incident is the job, which has not failed.
    pub(crate) report: Report,
    /// What it would take to tell.
    pub(crate) missing: Option<Text>,
}

impl Estimate {
    /// Whether it fits with a margin. `None` if the inputs do not tell.
    pub fn fits(&self) -> Option<bool> {
        self.budget().filter(|_| self.missing.is_none()).map(|budget| budget.fits_after(&[]))
    }

    /// The name or the path that the job gives its model.
    pub fn model(&self) -> Option<&str> {
        self.job()?.facts.job.settings.word(Key::Model)
    }

    /// The largest batch that fits, with all else as it is.
    pub fn largest_batch(&self) -> Option<u64> {
        self.budget()
            .filter(|budget| self.missing.is_none() && budget.setup().has_batch())?
            .largest_batch()
    }

    /// The estimate as text that ends in a newline.
    pub fn render(&self, style: &Style) -> String {
        match style.format {
            Format::Text => terminal::render_estimate(self, style),
            Format::Json | Format::JsonLine => json::render_estimate(self, style),
            Format::Markdown => markdown::render_estimate(self, style),
        }
    }

    pub(super) fn job(&self) -> Option<&Incident> {
        self.report.incidents.first()
    }

    pub(super) fn budget(&self) -> Option<&Budget> {
        self.job()?.memory.budget.as_ref()
    }

    pub(super) fn plan(&self) -> Option<&Plan> {
        self.job()?.advice.plan.as_ref().filter(|_| self.fits() == Some(false))
    }

    pub(super) fn headline(&self) -> Text {
        let Some((budget, fits)) = self.budget().zip(self.fits()) else {
            return tr!("cannot tell whether it fits", "无法判断是否放得下");
        };
        let size = Bytes::about(budget.capacity);
        match fits {
            true => tr!("it should fit on a device of {size}", "在 {size} 的设备上应该放得下"),
            false if budget.needed() <= budget.limit() => tr!(
                "it is too close to count on, on a device of {size}",
                "在 {size} 的设备上余量不足，不可靠"
            ),
            false => tr!("it does not fit on a device of {size}", "在 {size} 的设备上放不下"),
        }
    }

    /// What is missing, or else what room there is to grow.
    pub(super) fn remark(&self) -> Option<Text> {
        let batch = self.largest_batch().filter(|_| self.fits() == Some(true));
        self.missing.clone().or(batch.map(|most| {
            tr!("the largest batch that fits is {most}", "放得下的最大 batch 是 {most}")
        }))
    }
}
