//! The report as GitHub-flavoured Markdown, for a bug report.

mod budget;
mod comparison;
mod measured;

pub(super) use budget::render_estimate;
pub(super) use comparison::render_comparison;

use super::mask::Mask;
use super::{Incident, Report, Style, sums, words};
use crate::causes;
use crate::facts::{Facts, Frame, Machine, Probe};
use crate::fixes::{self, Spelled, Step};

use crate::vocab::{Bytes, DeviceKind, Lang, Text, tr};

pub(super) const REPORT_START: &str = "<!-- whyoom report -->";
pub(super) const REPORT_END: &str = "<!-- end of whyoom report -->";

/// GitHub refuses more than 65,536 characters. This leaves room for the reporter's own.
const MAX_LEN: usize = 60_000;

const MAX_INCIDENTS: usize = 5;
const MAX_FRAMES: usize = 64;

/// The most characters in one piece of code outside a block.
const MAX_CODE: usize = 300;

pub(super) fn render(report: &Report, style: &Style) -> String {
    let (mut incidents, mut frames) = (MAX_INCIDENTS, MAX_FRAMES);
    loop {
        let mut page = Page::new(report, style);
        page.report(report, incidents, frames);
        if page.out.len() <= MAX_LEN || frames == 0 {
            return page.out;
        }
        (incidents, frames) = if incidents > 1 { (incidents - 1, frames) } else { (1, frames / 2) };
    }
}

struct Page {
    out: String,
    lang: Lang,
    mask: Mask,
    names_files: bool,
}

impl Page {
    fn new(report: &Report, style: &Style) -> Self {
        Self {
            out: String::new(),
            lang: style.lang,
            mask: report.mask(style),
            names_files: report.files.len() > 1,
        }
    }

    /// A sentence, which may hold names from the log, with nothing left that Markdown would act on.
    fn text(&mut self, text: &Text) -> String {
        let mut escaped = String::new();
        for c in self.mask.apply(text.get(self.lang)).chars().take(2 * MAX_CODE) {
            match c {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => {
                    escaped.extend(['\\', c])
                }
                // GitHub finds mentions and references after it has read the escapes.
                '@' | '#' => escaped.extend([c, '\u{2060}']),
                '\n' => escaped.push(' '),
                _ => escaped.push(c),
            }
        }
        escaped
    }

    fn code(&mut self, code: &str) -> String {
        let code: String =
            self.mask.apply(code).replace('\n', " ").chars().take(MAX_CODE).collect();
        let ticks = ticks_around(&code, 1);
        let space = if code.contains('`') { " " } else { "" };
        format!("{ticks}{space}{code}{space}{ticks}")
    }

    fn push(&mut self, line: &str) {
        self.out.extend([line, "\n"]);
    }

    fn heading(&mut self, level: usize, text: &Text) {
        let text = self.text(text);
        self.push(&format!("\n{} {text}\n", "#".repeat(level)));
    }

    fn title(&mut self, headline: Text) {
        self.heading(2, &capitalized(headline));
    }

    fn paragraph(&mut self, text: &Text) {
        let text = self.text(text);
        self.push(&format!("\n{text}"));
    }

    fn report(&mut self, report: &Report, incidents: usize, frames: usize) {
        self.push(REPORT_START);
        if report.incidents.is_empty() {
            self.heading(2, &words::NOTHING_FOUND.into());
            let hint = self.text(&words::hint(report));
            self.push(&hint);
        }
        report
            .incidents
            .iter()
            .take(incidents)
            .for_each(|incident| self.incident(incident, frames));
        self.gauges(report.telling_gauges());
        self.footer(report, report.incidents.len().saturating_sub(incidents));
    }

    fn footer(&mut self, report: &Report, left_out: usize) {
        let version = env!("CARGO_PKG_VERSION");
        let mut footer = vec![Text::plain(format!("whyoom {version}"))];
        footer.extend(
            (left_out > 0).then(|| {
                tr!("{left_out} more failures are left out", "另有 {left_out} 个错误未列出")
            }),
        );
        footer.extend(report.notes.iter().take(5).cloned());
        let mut footer: Vec<String> = footer.iter().map(|part| self.text(part)).collect();
        footer.push(
            words::masked(self.mask.count())
                .unwrap_or_else(|| tr!("nothing was masked", "未遮盖任何内容"))
                .get(self.lang)
                .to_owned(),
        );
        self.push(&format!("\n<sub>{}</sub>\n\n{REPORT_END}", footer.join(" · ")));
    }

    fn incident(
        &mut self,
        incident @ Incident { facts, ranking, advice, .. }: &Incident,
        frames: usize,
    ) {
        self.title(words::headline(&facts.failure));
        self.table(facts);

        self.heading(3, &tr!("Cause", "原因"));
        for ranked in &ranking.causes {
            let (confidence, title) =
                (words::confidence_name(ranked.confidence), causes::rule(ranked.cause).page.title);
            let claim = self.text(&tr!(
                "{confidence}: {title}",
                "{confidence}：{title}",
                confidence,
                title
            ));
            self.push(&format!("- **{claim}** (`{}`)", ranked.cause));
            for reason in &ranked.reasons {
                let lines = words::lines(&reason.cites, self.names_files)
                    .map(|lines| format!(" ({})", self.text(&lines)));
                // The message itself is quoted below.
                let quote = reason
                    .cites
                    .iter()
                    .find(|&cite| Some(cite) != facts.failure.cite.as_ref())
                    .map(|cite| format!(": {}", self.code(&cite.quote)));
                let text = self.text(&reason.text);
                self.push(&format!(
                    "  - {text}{}{}",
                    lines.unwrap_or_default(),
                    quote.unwrap_or_default()
                ));
            }
        }
        incident.telling_budget().iter().for_each(|budget| self.budget(budget));
        advice.plan.iter().for_each(|plan| self.plan(plan));
        let (steps, leads) =
            (advice.alternatives(), advice.plan.as_ref().is_none_or(|plan| !plan.fits()));
        if !steps.is_empty() {
            self.heading(
                3,
                &if leads {
                    tr!("Fixes", "解决办法")
                } else {
                    tr!("Other fixes", "其他办法")
                },
            );
        }
        steps.iter().enumerate().for_each(|(nth, step)| self.step(nth, step, leads && nth == 0));
        if !advice.ruled_out.is_empty() {
            self.heading(3, &tr!("Ruled out", "已排除"));
        }
        for (fix, why) in &advice.ruled_out {
            let name = fixes::remedy(*fix).page.name;
            let line = self.text(&tr!("{name}: {why}", "{name}：{why}", name, why));
            self.push(&format!("- {line}"));
        }
        self.traceback(facts, frames);
        self.missing(incident);
    }

    fn step(&mut self, nth: usize, step: &Step, leads: bool) {
        let (action, worth) = (self.text(&words::action(step)), self.text(&sums::worth(step)));
        let code = step.spelled.as_ref().map(|spelled| &spelled.code);
        let inline =
            code.filter(|code| !code.contains('\n')).map(|code| format!(": {}", self.code(code)));
        self.push(&format!(
            "{}. {}{} ({worth})",
            nth + 1,
            action.trim_end_matches([':', '：']),
            inline.as_deref().unwrap_or("")
        ));
        code.filter(|_| inline.is_none()).iter().for_each(|code| self.block("   ", code));
        step.spelled.iter().filter(|_| leads).for_each(|spelled| self.command("   ", spelled));
    }

    fn block(&mut self, indent: &str, code: &str) {
        let code = self.mask.apply(code);
        let fence = ticks_around(&code, 3);
        [&*fence]
            .into_iter()
            .chain(code.lines())
            .chain([&*fence])
            .for_each(|line| self.push(&format!("{indent}{line}")));
    }

    fn command(&mut self, indent: &str, spelled: &Spelled) {
        let command = spelled.command.as_ref().map(|command| command.on_one_line());
        command
            .filter(|command| self.mask.spares(command))
            .iter()
            .for_each(|command| self.block(indent, command));
    }

    fn table(&mut self, facts: &Facts) {
        let Facts { failure, job, ledger, .. } = facts;
        let mut rows: Vec<(Text, String)> =
            vec![(tr!("Framework", "框架"), failure.framework.title().to_owned())];
        rows.push((tr!("Libraries", "相关库"), job.libraries.join(", ")));
        rows.extend(
            failure.operator.as_ref().map(|name| (tr!("Operator", "算子"), self.code(name))),
        );
        rows.extend(failure.user_frame.as_ref().map(|frame| {
            (tr!("Location", "位置"), self.code(words::location(frame).get(self.lang)))
        }));
        rows.push((tr!("Device", "设备"), self.text(&words::place(failure))));
        rows.extend(
            words::repeats(failure).map(|repeats| (tr!("Repeats", "重复"), self.text(&repeats))),
        );
        let figures = [
            (ledger.requested, tr!("Requested", "申请")),
            (ledger.allocated, tr!("Allocated", "已分配")),
            (ledger.reserved, tr!("Reserved", "已预留")),
            (ledger.free, tr!("Free", "空闲")),
            (ledger.total, words::TOTAL.into()),
            (ledger.limit, words::LIMIT.into()),
        ];
        rows.extend(
            figures.into_iter().filter_map(|(bytes, name)| Some((name, Bytes(bytes?).to_string()))),
        );
        rows.extend(facts.measured.iter().flat_map(|measured| self.measured(measured)));
        rows.push((words::HARDWARE.into(), self.text(&hardware(&facts.machine))));
        let versions: Vec<String> =
            job.versions.iter().map(|(name, version)| format!("{name} {version}")).collect();
        rows.push((words::VERSIONS.into(), versions.join(", ")));
        let settings: Vec<String> = job
            .settings
            .iter()
            .map(|(key, setting)| {
                self.code(&format!("{}={}", key.id(), words::value(&setting.value)))
            })
            .collect();
        rows.push((words::SETTINGS.into(), settings.join(", ")));

        self.push("| | |\n| --- | --- |");
        for (name, cell) in rows.iter().filter(|(_, cell)| !cell.is_empty()) {
            // In a table a bar ends the cell even inside code. Sentences are escaped already.
            let cell = if cell.starts_with('`') { cell.replace('|', "\\|") } else { cell.clone() };
            self.push(&format!("| {} | {cell} |", name.get(self.lang)));
        }
    }

    fn traceback(&mut self, Facts { failure, probe, .. }: &Facts, max_frames: usize) {
        if failure.message.is_empty() {
            return;
        }
        let mut log = quoted_log(&failure.frames, max_frames, &failure.message);
        log.extend(probe.iter().flat_map(Probe::lines).flat_map(|line| ["\n", line]));
        let log = self.mask.apply(&log);
        let (fence, summary) =
            (ticks_around(&log, 3), tr!("Traceback and message", "调用栈和报错"));
        self.push(&format!(
            "\n<details>\n<summary>{}</summary>\n\n{fence}log\n{log}\n{fence}\n\n</details>",
            summary.get(self.lang)
        ));
    }

    fn missing(&mut self, Incident { facts, ranking, questions, .. }: &Incident) {
        let Facts { failure, job, ledger, machine, .. } = facts;
        let needs = [
            (
                failure.frames.is_empty() && !failure.is_kill(),
                tr!("the whole traceback", "完整的调用栈"),
                "COMMAND 2>&1 | tee job.log",
            ),
            (
                job.versions.len() < 2,
                tr!("the versions of the libraries", "各个库的版本"),
                "python -m pip list",
            ),
            (
                failure.device == Some(DeviceKind::Cuda) && machine.gpus.is_empty(),
                tr!("the devices, and what else is on them", "显卡及其上的其他进程"),
                "nvidia-smi",
            ),
            (
                failure.on_host() && ledger.capacity.is_none(),
                tr!("the machine's RAM and limits", "机器的内存和限额"),
                "free -h; ulimit -a",
            ),
        ];
        let mut lines: Vec<String> = needs
            .iter()
            .filter(|need| need.0)
            .map(|(_, what, command)| format!("- {}: `{command}`", what.get(self.lang)))
            .collect();
        for question in questions {
            let text = self.text(&words::question(question));
            lines.push(format!("- {text} `whyoom {} job.log`", words::answer(question)));
        }
        lines.extend(ranking.next_check.as_ref().map(|check| {
            format!(
                "- {}",
                self.text(&tr!("to confirm the cause, {check}", "确认原因：{check}", check))
            )
        }));
        if !lines.is_empty() {
            self.heading(3, &tr!("Still missing", "还缺少的信息"));
            self.push(&lines.join("\n"));
        }
    }
}

fn capitalized(text: Text) -> Text {
    let mut letters = text.en.chars();
    Text {
        en: letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(),
        ..text
    }
}

/// The failure as Python would print it.
pub(super) fn quoted_log(frames: &[Frame], max_frames: usize, message: &str) -> String {
    let skipped = frames.len().saturating_sub(max_frames);
    let mut log = String::new();
    if frames.iter().any(|frame| !frame.path.is_empty()) {
        log += "Traceback (most recent call last):\n";
    }
    if skipped > 0 {
        log += &format!("  [{skipped} outer frames left out]\n");
    }
    log.extend(frames[skipped..].iter().map(frame_lines));
    log + message
}

fn frame_lines(Frame { path, line, function, source, is_last_shown, .. }: &Frame) -> String {
    let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
    let function = if function.is_empty() { String::new() } else { format!(", in {function}") };
    let heading = if path.is_empty() {
        String::new()
    } else {
        format!("  File \"{path}\"{line}{function}\n")
    };
    let source = if source.is_empty() { String::new() } else { format!("    {source}\n") };
    heading + &source + if *is_last_shown { "  ...\n" } else { "" }
}

fn hardware(machine: &Machine) -> Text {
    let gpus = machine
        .gpus
        .first()
        .map(|gpu| Text::plain(format!("{} × {}", machine.gpus.len(), Bytes(gpu.total))));
    let ram = machine
        .ram
        .as_ref()
        .map(|ram| Bytes(ram.total))
        .map(|size| tr!("{size} of RAM", "内存 {size}"));
    let shm =
        machine.shm.as_ref().map(|&(size, _)| Text::plain(format!("/dev/shm {}", Bytes(size))));
    words::list(machine.card.iter().map(Text::plain).chain(gpus).chain(ram).chain(shm))
}

/// More backticks than any run in `text`, so that nothing in it can close them.
fn ticks_around(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
