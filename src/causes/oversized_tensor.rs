use super::prelude::*;

const PAGE: Page = page! {
    title: "one request is too large for any tuning to save", "单次申请过大，调参无济于事";
    about: "A single tensor is about the size of the whole memory, or far beyond it. Either a shape is wrong, as when (n,) broadcasts against (n, 1), or the algorithm needs all pairs at once.",
        "单个张量就接近甚至远超全部内存。要么形状有误（例如 (n,) 与 (n, 1) 发生广播），要么算法一次性计算了所有配对。";
    check: "print the shapes of the failing statement's operands", "打印出错语句中各操作数的形状";
};

pub(super) const RULE: Rule = Rule::new(PAGE, signals, &[CheckShape, Chunk, ReduceInput])
    .first_fixes(first_fixes)
    .better_check(better_check)
    .explains(&[Cause::HostData]);

/// Where the capacity is not stated, requests above these are beyond nearly every device or host.
const ANY_DEVICE: u64 = 64 * GIB;
const ANY_HOST: u64 = 128 * GIB;
/// Up to this many times the capacity, a request comes of a large input more often than of a wrong shape.
const INPUT_REACH: f64 = 16.0;

fn signals(facts: &Facts, memory: &Memory, case: &mut Case) {
    let Facts { failure, job, machine, ledger, clues, .. } = facts;
    if let Some(rise) = memory.growth.jump.filter(|_| failure.is_kill()).map(Bytes) {
        case.support_at(Measurement, Faint, []).because(tr!(
            "measured memory did not creep up: it jumped by {rise} at the end",
            "实测内存不是逐渐上升，而是在最后突增了 {rise}"
        ));
    }
    if failure.is(Kind::Overflow) {
        return case.support(Message, Strong).because(tr!(
            "the size overflowed before anything was requested",
            "还没申请内存，大小就已经溢出"
        ));
    }
    if failure.is(Kind::InputCopy) {
        case.support(Message, Sign).because(tr!("it failed copying an input to the device in one piece, as fit(x, y) does with a whole array", "失败发生在把输入整块复制到显卡时，fit(x, y) 会这样复制整个数组"));
    }
    if failure.on_device() && job.role == Role::Computes {
        case.support_if(Clue::InDataSet, Hint).because(tr!(
            "it failed putting a whole table on the device",
            "失败发生在把整张表放到显卡上时"
        ));
        case.support_if(Clue::SaysLargeDataSet, Sign)
            .because(tr!("the reporter describes a large data set", "报告者提到数据集很大"));
    }
    if facts.size_is_from_timeout() {
        case.support_if(Clue::CollectiveTimedOut, Strong).because(tr!(
            "a collective timed out first, so a size that the ranks were exchanging may be garbage",
            "此前有一次集合通信超时，各 rank 正在交换的尺寸可能是无效值"
        ));
    }
    quadratic_work(facts, case);
    // These ask for many tensors in one block.
    let is_pool = job.role == Role::Serves
        || failure.is_any(&[Kind::Pool, Kind::Mapping, Kind::EngineBuild, Kind::OffloadSpace]);
    let Some(requested) =
        ledger.requested.filter(|_| !is_pool && (failure.on_device() || failure.on_host()))
    else {
        return;
    };
    let request = Bytes(requested);
    let card = machine.card.as_ref().zip(memory.card).filter(|_| failure.on_device());
    let is_program = job.has(Trait::AllocatesWholeProgram)
        && requested / 2 < ledger.capacity.unwrap_or(ANY_DEVICE);
    let is_batch = ledger.shape.len() >= 4 && failure.in_model_memory && requested < ANY_HOST;
    let each = job
        .batch
        .filter(|&batch| batch > 1 && failure.in_model_memory)
        .map(|batch| requested / batch);
    let is_explained = is_program
        || is_batch
        || ledger.share(each).is_some_and(|share| share < 0.25)
        || (clues.has(Clue::SaysLargeInput) || clues.has(Clue::InTileable))
            && requested < ANY_DEVICE;
    let weight = if is_explained { Faint } else { Sign };

    match ledger.capacity {
        _ if ledger.request_is_corrupt() && failure.in_model_memory => {
            case.support(Figures, weight).because(tr!(
                "no model needs {request} at once: a size overflowed, was never set, or comes of a wrong shape",
                "没有模型会一次需要 {request}：某个尺寸溢出了、未初始化，或者形状有误"
            ));
        }
        Some(_) if is_program => {}
        Some(capacity) if requested >= capacity - capacity / 10 => {
            let capacity = Bytes(capacity);
            case.support(Figures, weight).because(tr!(
                "a single request is for {request}, and there is only {capacity} in all",
                "单次就申请 {request}，而总容量只有 {capacity}"
            ));
        }
        Some(capacity) if requested >= capacity / 2 && !is_explained => {
            let capacity = Bytes(capacity);
            case.support(Figures, Usual).because(tr!(
                "a single request is for {request} of {capacity}, so a second like it cannot fit",
                "单次就申请 {request}，而总容量是 {capacity}，放不下第二个这样的张量"
            ));
        }
        None if let Some((name, _)) = card.filter(|(_, card)| requested >= card.capacity) => {
            case.support(Figures, weight).because(tr!(
                "one request of {request} is more than any {name} has",
                "单次申请 {request}，超过了任何一款 {name} 的显存"
            ));
        }
        None if requested >= if failure.on_device() { ANY_DEVICE } else { ANY_HOST } => {
            case.support(Figures, weight).because(tr!(
                "one request of {request} is more than nearly any machine has",
                "单次申请 {request}，几乎没有机器能满足"
            ));
        }
        _ if failure.is(Kind::BufferLimit) => case.support(Figures, weight).because(tr!(
            "{request} is more than the device allows one buffer",
            "{request} 超过了设备对单个缓冲区的限制"
        )),
        _ => {}
    }
    if requested < GIB {
        return;
    }
    if let Some(side) = memory.shapes.square_side.filter(|_| ledger.shape.len() == 2) {
        case.support(Figures, Sign).because(tr!("the shape is {side} × {side}: every item against every other, by design or by broadcasting", "形状是 {side} × {side}：两两配对，可能是算法如此，也可能是广播出错"));
    }
    case.support_if(Clue::LossBroadcasts, Strong).because(tr!(
        "the loss warned that its target and input differ in shape, so they broadcast",
        "loss 警告过 target 与 input 形状不同，二者会被广播"
    ));
}

/// Work whose result is the square of its input, or has a column for every value.
fn quadratic_work(Facts { failure, ledger, .. }: &Facts, case: &mut Case) {
    // Inside a model it is one layer among others, unless it takes much of the device.
    let weight = match ledger.share(ledger.requested) {
        Some(..0.3) if failure.in_model_memory => return,
        _ if ledger.requested.is_some_and(|bytes| bytes < GIB / 4) => return,
        _ if ledger.requested.is_none() && failure.in_model_memory => Fair,
        _ => Sign,
    };
    case.support_if(Clue::InAllPairs, weight).because(tr!(
        "it failed comparing every item with every other",
        "失败发生在两两比较所有元素时"
    ));
    if ledger.requested.is_some() {
        case.support_if(Clue::InJoin, weight).because(tr!(
            "a join pairs every row with every match, so repeated keys multiply the rows",
            "连接会把每一行与所有匹配行配对，重复的键会让行数成倍增加"
        ));
    }
    case.support_if(Clue::InDensify, weight)
        .because(tr!("it failed making sparse data dense", "失败发生在把稀疏数据转为稠密时"));
}

fn first_fixes(
    facts @ Facts { failure, job, ledger, clues, .. }: &Facts,
    _: &Memory,
) -> &'static [Fix] {
    let times = ledger.share(ledger.requested);
    match job.role {
        _ if facts.size_is_from_timeout() => &[CheckShape],
        _ if clues.has_any(&[Clue::LossBroadcasts, Clue::InJoin]) => &[CheckShape],
        _ if failure.is(Kind::InputCopy) => &[StreamData, SmallerDtype, Chunk],
        _ if clues.has_any(&[Clue::InAllPairs, Clue::InDensify]) => &[Chunk, CheckShape],
        _ if clues.has_any(&[Clue::InDataSet, Clue::SaysLargeDataSet]) => {
            &[Chunk, StreamData, CheckShape]
        }
        _ if ledger.request_is_corrupt() => &[CheckShape, FixEnvironment],
        _ if ledger.requested >= Some(1024 * GIB) => &[CheckShape, ReduceInput, FixEnvironment],
        Role::Computes => &[Chunk],
        _ if !failure.in_model_memory || times > Some(INPUT_REACH) => &[],
        Role::Trains if facts.has_batch() => &[ReduceBatch, ReduceInput, Chunk],
        _ if job.subject.has_large_models() => &[ReduceInput, Chunk, EfficientAttention],
        _ if facts.has_batch() => &[Chunk, ReduceInput, ReduceBatch],
        _ => &[Chunk, ReduceInput],
    }
}

fn better_check(facts: &Facts, _: &Memory) -> Option<Text> {
    let shape = Some(&facts.ledger.shape).filter(|shape| !shape.is_empty())?;
    Some(tr!(
        "see whether each dimension of {shape:?} is one that you meant",
        "确认 {shape:?} 的每一维是否都符合预期"
    ))
}
