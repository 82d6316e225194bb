//! A data set or array is held whole in RAM.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_host() || incident.in_model_memory() {
        return;
    }
    // When a few bytes are refused, the frames show only who asked last.
    let is_tiny = incident.requested().is_some_and(|bytes| bytes < MIB);
    case.support_if(
        Clue::SaysReadingData,
        Hint,
        tr!("the reporter places it in loading the data", "报告者说问题出现在加载数据时"),
    );
    case.support_if(
        Clue::InDataSet,
        if is_tiny { Faint } else { Sign },
        tr!(
            "it failed reading, joining or converting a data set as a whole",
            "失败发生在整体读取、拼接或转换数据集时"
        ),
    );
    // Under a job's own limit, even a modest data set can be what did not fit.
    case.support_if(
        Clue::ReadingData,
        if incident.is(Kind::LimitKill) { Hint } else { Sign },
        tr!("the job was reading its data when it failed", "任务失败时正在读取数据"),
    );
    case.support_if(
        Clue::CodeCollectsFiles,
        Sign,
        tr!("this loop keeps every file that it decodes", "这个循环把解码出的每个文件都留在内存里"),
    );
    case.support_if(
        Clue::SaysLargeDataSet,
        Sign,
        tr!("the reporter describes a large data set", "报告者提到数据集很大"),
    );
    if incident.is(Kind::ObjectStore) {
        case.support(
            Sign,
            tr!(
                "the object store is full of data that is still referenced",
                "对象存储已被仍在引用的数据占满"
            ),
        );
    }
    let is_array =
        matches!(incident.framework, Framework::Numpy | Framework::Arrow | Framework::Xgboost);
    if let Some(size) =
        incident.requested().filter(|&bytes| is_array && bytes >= GIB / 2).map(Bytes)
    {
        case.support(
            Usual,
            tr!(
                "one array of {size} is the size of a data set, not of a batch",
                "单个数组就有 {size}，这是数据集的规模，而不是一个 batch"
            ),
        );
    }
}
