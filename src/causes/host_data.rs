use super::prelude::*;

const PAGE: Page = page! {
    title: "the data is held whole in RAM", "数据被整个放进了内存";
    about: "Reading, stacking or converting a data set needs all of it in RAM, and usually two copies for a moment.",
        "读取、拼接或转换数据集时，它要完整地放在内存里，而且通常会短暂地存在两份。";
    check: "run on a tenth of the data, and multiply its peak memory by ten",
        "用十分之一的数据运行，把峰值内存乘以十";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[StreamData, SmallerDtype, MoreMemory]).first_fixes(first_fixes);

/// A request of more than this many times the data is not for a copy of it.
const COPIES: u64 = 8;

fn signals(Facts { failure, job, ledger, probe, .. }: &Facts, _: &Memory, case: &mut Case) {
    if !failure.on_host() {
        return;
    }
    if let Some(probe) = probe
        && let Some(largest) = probe.largest().filter(|variable| !variable.is_model)
        && (!failure.in_model_memory || largest.graph.is_none() && probe.leak().is_none())
        && ledger.requested.is_none_or(|bytes| bytes <= largest.bytes.saturating_mul(COPIES))
    {
        case.support_at(Measurement, Sign, [&largest.cite]).because(arithmetic::holding(largest));
    }
    if failure.in_model_memory {
        return;
    }
    // When a few bytes are refused, the frames show only who asked last.
    let is_tiny = ledger.requested.is_some_and(|bytes| bytes < MIB);
    case.support_if(Clue::SaysReadingData, Hint)
        .because(tr!("the reporter places it in loading the data", "报告者说问题出现在加载数据时"));
    case.support_if(Clue::InDataSet, if is_tiny { Faint } else { Sign }).because(tr!(
        "it failed reading, joining or converting a data set as a whole",
        "失败发生在整体读取、拼接或转换数据集时"
    ));
    // Under a job's own limit, even a modest data set can be what did not fit.
    case.support_if(Clue::ReadingData, if failure.is(Kind::LimitKill) { Hint } else { Sign })
        .because(tr!("the job was reading its data when it failed", "任务失败时正在读取数据"));
    case.support_if(Clue::LargeHostTensor, Usual).because(tr!(
        "TensorFlow warned of a large tensor in RAM, as when a whole array becomes one",
        "TensorFlow 警告过内存里有很大的张量，整个数组被转成张量时就会这样"
    ));
    case.support_if_undone(StreamData, Hint);
    case.support_if(Clue::CodeCollectsFiles, Sign).because(tr!(
        "this loop keeps every file that it decodes",
        "这个循环把解码出的每个文件都留在内存里"
    ));
    case.support_if(Clue::SaysLargeDataSet, Sign)
        .because(tr!("the reporter describes a large data set", "报告者提到数据集很大"));
    if failure.is(Kind::ObjectStore) {
        case.support(Message, Sign).because(tr!(
            "the object store is full of data that is still referenced",
            "对象存储已被仍在引用的数据占满"
        ));
    }
    let is_array = job.has(Trait::HoldsArrays);
    if let Some(size) = ledger.requested.filter(|&bytes| is_array && bytes >= GIB / 2).map(Bytes) {
        case.support(Figures, Usual).because(tr!(
            "one array of {size} is the size of a data set, not of a batch",
            "单个数组就有 {size}，这是数据集的规模，而不是一个 batch"
        ));
    }
}

fn first_fixes(Facts { clues, .. }: &Facts, _: &Memory) -> &'static [Fix] {
    match clues.has(Clue::InJoin) {
        true => &[CheckShape, Chunk],
        false if clues.has_any(&[Clue::InDensify, Clue::InAllPairs]) => &[Chunk],
        false => &[],
    }
}
