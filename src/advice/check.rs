//! The one command or experiment that would settle a doubt.

use crate::explain::cause_page;
use crate::incident::Incident;
use crate::rules::Ranking;
use crate::vocab::{Cause, Clue, Confidence, DeviceKind, Framework, Kind, Status, Text, tr};

pub(super) fn next_check(incident: &Incident, ranking: &Ranking) -> Option<Text> {
    if incident.measured.is_some()
        && incident.is_kill()
        && matches!(ranking.first(), Some(Cause::HostExhausted | Cause::MemoryCap))
    {
        return Some(tr!(
            "rerun with ulimit -d a little below the peak, to get a traceback in place of the kill",
            "把 ulimit -d 设得比峰值略低再重跑，这样得到的是调用栈，而不是被直接杀死"
        ));
    }
    if incident.status == Status::Suspected && incident.is_kill() {
        return Some(tr!(
            "rerun under whyoom run, or see whether the kernel sent the kill:\nsudo dmesg -T | grep -i 'killed process'",
            "用 whyoom run 重跑，或确认是不是内核杀死的：\nsudo dmesg -T | grep -i 'killed process'"
        ));
    }
    let first = ranking.causes.first().filter(|first| first.confidence != Confidence::Certain)?;
    Some(of_cause(first.cause, incident))
}

/// The check on the cause's page, unless this log has already answered it or cannot.
fn of_cause(cause: Cause, incident: &Incident) -> Text {
    let shape = &incident.figures.shape;
    let has_one_input = incident.batch().map_or(
        [Clue::SaysOneInput, Clue::InTileable, Clue::SaysLargeInput]
            .iter()
            .any(|&clue| incident.has(clue)),
        |batch| batch == 1,
    );
    match cause {
        Cause::Activations if incident.works_on_arrays() => {
            cause_page(Cause::HostData).check.into()
        }
        Cause::KvCache if incident.is(Kind::KvPoolFull) => tr!(
            "send half as many requests at once: if that works, this is the cause",
            "把并发请求数减半：如果能跑通，就是这个原因"
        ),
        Cause::Environment if incident.is(Kind::DeviceQuery) => tr!(
            "run nvidia-smi, then list the devices in a fresh process that does nothing else",
            "先运行 nvidia-smi，再在一个全新的进程里只做枚举设备这一件事"
        ),
        Cause::Activations if has_one_input => tr!(
            "run one step on an input of half the size: if that fits, this is the cause",
            "把输入缩小一半跑一步：如果能跑通，就是这个原因"
        ),
        Cause::Activations if incident.ran_for(10).is_some() => {
            cause_page(Cause::InputSpike).check.into()
        }
        Cause::Weights if incident.is_serving() => tr!(
            "compare the size of the model's files with the memory",
            "对比模型文件的大小与可用容量"
        ),
        Cause::Weights if incident.is_loading() && incident.framework != Framework::TensorFlow => {
            tr!(
                "compare the size of the model's files with the memory; 16-bit files that are loaded in fp32 take twice their size",
                "对比模型文件的大小与可用容量；16 位的文件按 fp32 加载时，占用会翻倍"
            )
        }
        Cause::OversizedTensor if !shape.is_empty() => tr!(
            "see whether each dimension of {shape:?} is one that you meant",
            "确认 {shape:?} 的每一维是否都符合预期"
        ),
        Cause::Retention => retention(incident),
        _ => cause_page(cause).check.into(),
    }
}

fn retention(incident: &Incident) -> Text {
    let reading = match incident.framework {
        _ if incident.on_host() => "psutil.Process().memory_info().rss",
        Framework::PyTorch if incident.device == Some(DeviceKind::Mps) => {
            "torch.mps.current_allocated_memory()"
        }
        Framework::PyTorch => "torch.cuda.memory_allocated()",
        Framework::Paddle => "paddle.device.cuda.memory_allocated()",
        Framework::TensorFlow => "tf.config.experimental.get_memory_info(\"GPU:0\")",
        Framework::Jax => "jax.devices()[0].memory_stats()",
        _ => return cause_page(Cause::Retention).check.into(),
    };
    let repeats = [Clue::LaterRound, Clue::CodeRebuildsModel, Clue::SaysOnRepeat];
    if incident.trend.as_ref().is_some_and(|trend| trend.is_rising) {
        tr!(
            "print {reading} after each part of a step, to find the part that keeps memory",
            "在一步的各个环节之后打印 {reading}，找出是哪一处留下了内存"
        )
    } else if repeats.iter().any(|&clue| incident.has(clue)) {
        tr!(
            "print {reading} before each run starts: it should be the same every time",
            "每次运行开始前打印 {reading}：每次都应相同"
        )
    } else {
        tr!(
            "log {reading} every few steps: after the second it should stay flat to the end",
            "每隔几步记录一次 {reading}：第二步之后应一直保持平稳"
        )
    }
}
