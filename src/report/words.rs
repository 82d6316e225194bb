//! The wording that the forms of a report share.

use super::Report;
use crate::facts::{Failure, Frame, Ledger};
use crate::fixes::{Spelled, Step};
use crate::memory::{Part, Usage};
use crate::parse::OtherError;
use crate::questions::Question;
use crate::vocab::{
    Bytes, Cite, Confidence, Cost, DeviceKind, Framework, Phase, Phrase, Resource, Status, Text,
    Value, tr,
};

pub(super) const TRY: Phrase = Phrase::new("try", "可以尝试");
pub(super) const OR: Phrase = Phrase::new("or", "或者");
pub(super) const NO_HELP: Phrase = Phrase::new("won't help", "无效的做法");
pub(super) const FIND_OUT: Phrase =
    Phrase::new("the log cannot tell; to find out", "仅凭日志无法确定；下一步");
pub(super) const CONFIRM: Phrase = Phrase::new("to confirm", "确认方法");
pub(super) const QUESTIONS: Phrase =
    Phrase::new("to tell more, add what you know", "补充这些信息，可以判断得更准");
pub(super) const ALSO: Phrase = Phrase::new("also in the log", "日志中还有");

pub(super) const MEASURED: Phrase = Phrase::new("Measured", "实测");
pub(super) const HARDWARE: Phrase = Phrase::new("Hardware", "硬件");
pub(super) const VERSIONS: Phrase = Phrase::new("Versions", "版本");
pub(super) const SETTINGS: Phrase = Phrase::new("Settings", "配置");
pub(super) const LIMIT: Phrase = Phrase::new("Limit", "上限");
pub(super) const TOTAL: Phrase = Phrase::new("Total", "总容量");

pub(super) fn cost_name(cost: Cost) -> Phrase {
    match cost {
        Cost::Free => Phrase::new("free", "无额外开销"),
        Cost::Slower => Phrase::new("slower", "变慢"),
        Cost::ChangesResults => Phrase::new("changes results", "结果会变化"),
    }
}

pub(super) fn confidence_name(confidence: Confidence) -> Phrase {
    match confidence {
        Confidence::Certain => Phrase::new("certain", "确定"),
        Confidence::Likely => Phrase::new("likely", "很可能"),
        Confidence::Possible => Phrase::new("possible", "可能"),
    }
}

pub(super) fn part_name(part: Part, failure: &Failure, usage: &Usage) -> Text {
    let framework = failure.framework.title();
    match part {
        Part::Tensors => tr!("tensors", "张量"),
        Part::InUse if usage.counts_all_processes => {
            tr!("in use, by any process", "已用（含其他进程）")
        }
        Part::InUse if failure.framework == Framework::Linux => {
            tr!("the killed process", "被杀死的进程")
        }
        Part::InUse if failure.framework == Framework::Paddle => {
            tr!("Paddle's pool", "Paddle 的显存池")
        }
        Part::InUse => tr!("in use", "已用"),
        Part::Idle => tr!("idle cache", "闲置缓存"),
        Part::Outside => tr!("outside {framework}", "{framework} 之外"),
        Part::OtherProcesses => tr!("other processes", "其他进程"),
        Part::Free => tr!("free", "空闲"),
    }
}

/// The size of the memory that a picture is drawn against.
pub(super) fn capacity(ledger: &Ledger, capacity: u64) -> Text {
    let size = Bytes(capacity);
    match ledger.total.is_none() && ledger.limit == Some(capacity) {
        true => tr!("limit {size}", "上限 {size}"),
        false => Text::plain(size.to_string()),
    }
}

pub(super) fn phase_name(phase: Phase) -> Phrase {
    match phase {
        Phase::Init => Phrase::new("start-up", "初始化"),
        Phase::Load => Phrase::new("loading the model", "加载模型"),
        Phase::Data => Phrase::new("loading data", "加载数据"),
        Phase::Forward => Phrase::new("forward pass", "前向传播"),
        Phase::Loss => Phrase::new("loss", "计算 loss"),
        Phase::Backward => Phrase::new("backward pass", "反向传播"),
        Phase::Optimizer => Phrase::new("optimizer step", "优化器更新"),
        Phase::Eval => Phrase::new("evaluation", "评估"),
        Phase::Generate => Phrase::new("generation", "生成"),
        Phase::Compile => Phrase::new("compiling", "编译"),
        Phase::Save => Phrase::new("saving", "保存"),
    }
}

/// `GPU 0`, `the TPU`, `host RAM`.
pub(super) fn place(failure: &Failure) -> Text {
    let kind = match (failure.resource, failure.device) {
        (Resource::Host, _) => return tr!("host RAM", "主机内存"),
        (Resource::Shm, _) => return Text::plain("/dev/shm"),
        (Resource::OnChip, _) => return tr!("on-chip memory", "片上内存"),
        (_, Some(DeviceKind::Tpu)) => "TPU",
        (_, Some(DeviceKind::Npu)) => "NPU",
        (_, Some(DeviceKind::Xpu)) => "XPU",
        (_, Some(DeviceKind::Mps)) => "Apple GPU",
        (_, Some(_)) => "GPU",
        (_, None) => return tr!("the device", "设备"),
    };
    failure
        .index
        .map_or_else(|| tr!("the {kind}", "{kind}"), |index| Text::plain(format!("{kind} {index}")))
}

/// What failed and where, on one line.
pub(super) fn headline(failure: &Failure) -> Text {
    let place = place(failure);
    let what = match failure.resource {
        Resource::Device => tr!("out of memory on {place}", "{place} 显存不足", place),
        Resource::Shm => tr!("out of shared memory (/dev/shm)", "共享内存（/dev/shm）不足"),
        _ => tr!("out of {place}", "{place}不足", place),
    };
    let what = match failure.status {
        _ if failure.is_foreseen => tr!("about to run {what}", "即将{what}", what),
        Status::Suspected if failure.is_kill() => {
            tr!("killed, perhaps {what}", "进程被杀死，疑似{what}", what)
        }
        Status::Suspected => tr!("perhaps {what}", "疑似 {what}", what),
        Status::Recovered => tr!("{what}, and recovered", "{what}，已恢复", what),
        Status::Fatal => what,
    };
    let framework =
        (failure.framework != Framework::Unknown).then(|| Text::plain(failure.framework.title()));
    let operator = failure.operator.as_ref().filter(|&name| name != "backward").map(|name| {
        match name.contains(['.', '_']) || name.contains(char::is_uppercase) {
            true => tr!("in {name}", "{name}"),
            // A plain word would read as part of the sentence.
            false => tr!("in `{name}`", "{name}"),
        }
    });
    let details = list(
        framework
            .into_iter()
            .chain(failure.phase.map(|phase| phase_name(phase).into()))
            .chain(operator),
    );
    if details.en.is_empty() {
        what
    } else {
        tr!("{what}: {details}", "{what}：{details}", what, details)
    }
}

pub(super) fn list(items: impl IntoIterator<Item = Text>) -> Text {
    let items: Vec<Text> = items.into_iter().collect();
    Text { zh: Text::join(items.clone(), "，").zh, ..Text::join(items, ", ") }
}

/// How often and where, when that is more than once.
pub(super) fn repeats(failure: &Failure) -> Option<Text> {
    let count = failure.occurrences;
    let (ranks, devices) = (
        numbers(failure.ranks.iter().map(|&rank| rank.into())),
        numbers(failure.devices.iter().copied()),
    );
    let parts = [
        (count > 1).then(|| tr!("printed {count} times", "出现 {count} 次")),
        (failure.ranks.len() > 1).then(|| tr!("on ranks {ranks}", "rank {ranks}")),
        (failure.ranks.len() == 1).then(|| tr!("on rank {ranks}", "rank {ranks}")),
        (failure.devices.len() > 1).then(|| tr!("on devices {devices}", "设备 {devices}")),
    ];
    Some(list(parts.into_iter().flatten())).filter(|text| !text.en.is_empty())
}

/// `0-3, 6` for sorted numbers.
fn numbers(sorted: impl Iterator<Item = u64>) -> String {
    let sorted: Vec<u64> = sorted.collect();
    let runs = sorted.chunk_by(|one, next| next - one == 1).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// `train.py:12 in main`.
pub(super) fn location(Frame { path, line, function, .. }: &Frame) -> Text {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    if function.is_empty() {
        return Text::plain(format!("{path}{line}"));
    }
    tr!("{path}{line} in {function}", "{path}{line}（{function}）")
}

/// The same without the folders, which a reader of their own log knows.
pub(super) fn short_location(frame: &Frame) -> Text {
    let file = frame.path.rsplit(['/', '\\']).next().unwrap_or_default();
    // A kernel names each cell's file by a hash.
    let file = if frame.path.contains("ipykernel_") { "<cell>" } else { file };
    location(&Frame { path: file.to_owned(), ..frame.clone() })
}

/// `line 7`, `lines 7, 9`, or `job.err:7` when there are several files.
pub(super) fn lines(cites: &[Cite], names_files: bool) -> Option<Text> {
    let mut places: Vec<(Option<&str>, u64)> = cites
        .iter()
        .map(|cite| (cite.file.as_deref().filter(|_| names_files), cite.line))
        .collect();
    places.sort_unstable();
    places.dedup();
    let spelled: Vec<String> = places
        .iter()
        .map(|(file, line)| file.map_or(line.to_string(), |file| format!("{file}:{line}")))
        .collect();
    let numbers = spelled.join(", ");
    match places[..] {
        [] => None,
        [(Some(_), _), ..] => Some(Text::plain(numbers)),
        [_] => Some(tr!("line {numbers}", "第 {numbers} 行")),
        _ => Some(tr!("lines {numbers}", "第 {numbers} 行")),
    }
}

pub(super) fn value(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Switch(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Value::Word(word) => word.clone(),
    }
}

pub(super) const NOTHING_FOUND: Phrase =
    Phrase::new("no out-of-memory failure found", "没有发现内存或显存不足的错误");

/// What to do when there is no incident.
pub(super) fn hint(report: &Report) -> Text {
    if report.has_unreadable_input {
        return tr!(
            "Not all of the input could be read, so this does not show that the job had none.",
            "有一部分输入无法读取，所以这不能说明任务没有出错。"
        );
    }
    if report.was_watched && report.other_error.is_none() {
        return match report.gauges.is_empty() {
            true => tr!("The job's memory could not be sampled.", "未能对任务的内存采样。"),
            false => tr!("The job stayed within its limits.", "任务没有超出任何上限。"),
        };
    }
    if report.input_was_empty {
        return tr!(
            "The input was empty. Errors go to standard error, so pipe with 2>&1. A job that the kernel kills prints nothing into a pipe: use set -o pipefail, look in dmesg, or start it with whyoom run.",
            "输入为空。报错写在标准错误里，请加上 2>&1。被内核杀死的任务不会向管道输出任何内容：请使用 set -o pipefail、查看 dmesg，或用 whyoom run 启动。"
        );
    }
    match report.other_error.as_ref().map(|(kind, _)| kind) {
        Some(OtherError::Launcher) => tr!(
            "This is a launcher's report that a child failed. The child's own error is usually further up, or in the log of the rank that failed first.",
            "这只是启动器在报告子进程失败。子进程自己的报错通常在更前面，或在最先失败的那个 rank 的日志里。"
        ),
        Some(OtherError::DeadProcess) => tr!(
            "A process died and the log does not say why. Look further up for its error, and in sudo dmesg -T for a kill.",
            "有进程退出了，但日志没有说明原因。请往前找它的报错，并用 sudo dmesg -T 查看是否被内核杀死。"
        ),
        Some(OtherError::Timeout) => tr!(
            "Ranks timed out waiting for another. That one's error is usually in its own log, up to half an hour earlier.",
            "一些 rank 等待另一个 rank 超时。后者的报错通常在它自己的日志里，最多可早半小时。"
        ),
        Some(OtherError::TimeLimit) => tr!(
            "The scheduler ended the job at its time limit. Ask for more time, or resume from a checkpoint.",
            "调度器因任务达到时间上限而将其结束。请申请更长的时间，或从 checkpoint 继续。"
        ),
        Some(OtherError::OnMemory) => tr!(
            "The log shows an error that mentions memory, in words that whyoom does not know as memory running out.",
            "日志里有一条提到内存的错误，但 whyoom 无法判断它是否表示内存不足。"
        ),
        Some(OtherError::Unrelated) => tr!(
            "The log shows another error, which says nothing of memory.",
            "日志里有别的错误，其中没有提到内存。"
        ),
        Some(OtherError::Hearsay) | None => tr!(
            "If a job did run out, give whyoom the error message itself, its whole traceback, and the command or settings of the run.",
            "如果任务确实内存不足，请提供报错信息本身、完整的调用栈，以及运行的命令或配置。"
        ),
    }
}

pub(super) fn masked(count: usize) -> Option<Text> {
    let noun = if count == 1 { "item was" } else { "items were" };
    (count > 0).then(|| tr!("{count} private {noun} masked", "已遮盖 {count} 处隐私信息"))
}

pub(super) const WHOLE_COMMAND: Phrase = Phrase::new("the whole command:", "完整命令：");

/// What to do, and where.
pub(super) fn action(Step { action, spelled, .. }: &Step) -> Text {
    match spelled.as_ref().and_then(goes_in) {
        Some(place) => tr!("{action}; {place}", "{action}；{place}", action, place),
        None => action.clone(),
    }
}

pub(super) fn goes_in(spelled: &Spelled) -> Option<Text> {
    Some(match spelled.place.as_ref()? {
        (file, Some(line)) => tr!("in {file}, line {line}:", "修改 {file} 第 {line} 行："),
        (place, None) => tr!("in {place}:", "在 {place} 中："),
    })
}

/// With its choices, if it has any.
pub(super) fn question(question: &Question) -> Text {
    let (text, choices) = (question.text, question.choices().join(", "));
    if choices.is_empty() {
        text.into()
    } else {
        tr!("{text} ({choices})", "{text}（{choices}）", text)
    }
}

pub(super) fn answer(question: &Question) -> String {
    format!("--set {}={}", question.key(), question.example)
}
