//! Several runs of one job, side by side.

use super::{Format, Report, Style, json, markdown, terminal, words};
use crate::facts::{Findings, Run};
use crate::vocab::{Bytes, Outcome, Text, Value, tr};

/// A table has room for this many settings. JSON has them all.
pub(super) const MAX_COLUMNS: usize = 4;

/// The runs of one job at different settings, and what they show together.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(crate) runs: Vec<Run>,
    pub(crate) findings: Findings,
    /// Of the failed run that came nearest to fitting.
    pub(crate) report: Report,
}

impl Comparison {
    /// The diagnosis of the failed run that came nearest to fitting, with what the others show.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The comparison as text that ends in a newline.
    pub fn render(&self, style: &Style) -> String {
        match style.format {
            Format::Text => terminal::render_comparison(self, style),
            Format::Json | Format::JsonLine => json::render_comparison(self, style),
            Format::Markdown => markdown::render_comparison(self, style),
        }
    }

    /// The heading, then a row for each run, in the order of the varied setting. The file is last.
    pub(super) fn table(&self, columns: usize) -> Vec<Vec<Text>> {
        let names = || self.findings.differing.iter().take(columns);
        let heading = [tr!("outcome", "结果")].into_iter().chain(names().map(Text::plain));
        let row = |&(nth, run): &(usize, &Run)| {
            let is_stranger = self.findings.strangers.contains(&nth);
            let value = |name| {
                run.settings.get(name).filter(|_| !is_stranger).map_or("-".to_owned(), words::value)
            };
            let cells = [outcome(run)].into_iter().chain(names().map(value).map(Text::plain));
            let file = self.short_name(run);
            let file = if is_stranger {
                tr!("{file} (another job)", "{file}（另一个任务）")
            } else {
                Text::plain(file)
            };
            cells.chain([file]).collect()
        };
        let mut runs: Vec<(usize, &Run)> = self.runs.iter().enumerate().collect();
        let value = |run: &Run| run.number(self.findings.varied.as_deref()?);
        runs.sort_by_key(|(nth, run)| {
            (self.findings.strangers.contains(nth), value(run).map_or(u64::MAX, f64::to_bits))
        });
        [heading.chain([tr!("file", "文件")]).collect()]
            .into_iter()
            .chain(runs.iter().map(row))
            .collect()
    }

    /// What the runs show together, beside a table of this many settings.
    pub(super) fn sentences(&self, columns: usize) -> Vec<Text> {
        let Findings { strangers, differing, others, .. } = &self.findings;
        match (self.runs.len(), self.runs.len() - strangers.len()) {
            (0, _) => return vec![tr!("there is no run to compare", "没有可比较的运行")],
            (1, _) => {
                return vec![tr!(
                    "there is only one run, and so nothing to compare",
                    "只有一次运行，无从比较"
                )];
            }
            (_, 1) => {
                return vec![tr!(
                    "these runs share no job, so they are not compared; --each reports on each",
                    "这些运行不属于同一个任务，因此不作比较；--each 可逐个报告"
                )];
            }
            _ => {}
        }
        let unshown = differing.len().saturating_sub(columns);
        let sentences = [
            differing.is_empty().then(|| tr!("the logs show no setting that differs", "日志里看不出配置有什么不同")),
            self.bounds(),
            others.has_passed_as_it_is.then(|| tr!("a run passed that was no smaller than one that failed, so something besides the settings differs", "有一次成功的运行并不比失败的小，说明差别不在配置上")),
            others.same_request_at.map(|_| tr!("the request does not move with the batch, so it is not the batch's doing", "申请量不随 batch 变化，所以与 batch 无关")),
            others.failed_sooner_at.map(|_| tr!("a smaller batch only fails later, so memory grows from step to step", "batch 越小只是失败得越晚，说明占用在逐步增长")),
            self.findings.nearest.is_none().then(|| tr!("no log shows that memory ran out", "没有哪份日志显示内存不足")),
            (unshown > 0).then(|| tr!("--format json lists the other settings that differ ({unshown})", "另有 {unshown} 项配置不同，可用 --format json 查看")),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// Without the folder that all runs are in.
    fn short_name<'a>(&self, run: &'a Run) -> &'a str {
        let ends = run.file.rmatch_indices(['/', '\\']).map(|(at, _)| at + 1);
        let mut shared = ends
            .filter(|&end| self.runs.iter().all(|other| other.file.starts_with(&run.file[..end])));
        &run.file[shared.next().unwrap_or(0)..]
    }

    fn bounds(&self) -> Option<Text> {
        let Findings { varied, largest_passed, smallest_failed, .. } = &self.findings;
        let name = varied.as_ref()?;
        let [passed, failed] = [largest_passed, smallest_failed]
            .map(|value| value.map(|value| words::value(&Value::Number(value))));
        Some(match (passed, failed) {
            (Some(passed), Some(failed)) => tr!(
                "{name}: the largest that passed is {passed}, and the smallest that failed is {failed}",
                "{name}：成功的最大值是 {passed}，失败的最小值是 {failed}"
            ),
            (Some(passed), None) => tr!(
                "{name}: the largest that passed is {passed}",
                "{name}：成功的最大值是 {passed}"
            ),
            (None, Some(failed)) => tr!(
                "{name}: the smallest that failed is {failed}, and no run like it passed",
                "{name}：失败的最小值是 {failed}，且没有同类的运行成功"
            ),
            (None, None) => return None,
        })
    }

    /// Introduces the report.
    pub(super) fn lead(&self) -> Option<Text> {
        let file = &self.runs[self.findings.nearest?].file;
        Some(match self.runs.len() - self.findings.strangers.len() {
            1 => tr!("{file}:", "{file}："),
            _ => tr!("{file} came nearest to fitting:", "最接近放得下的是 {file}："),
        })
    }
}

fn outcome(run: &Run) -> Text {
    let request = run.requested.map(Bytes).map(|size| format!(", {size}")).unwrap_or_default();
    match (run.outcome, run.steps) {
        (Outcome::Passed, _) => tr!("passed", "成功"),
        (Outcome::Oom, 0) => tr!("oom{request}", "内存不足{request}"),
        (Outcome::Oom, steps) => {
            tr!("oom at step {steps}{request}", "第 {steps} 步内存不足{request}")
        }
        (Outcome::Error, _) => tr!("other error", "其他错误"),
        (Outcome::Unknown, _) => tr!("unknown", "未知"),
    }
}
