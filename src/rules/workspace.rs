//! Memory outside the tensor allocator: libraries, CUDA graphs and engine builders.

use super::prelude::*;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.on_device() {
        return;
    }
    if incident.is(Kind::Library) {
        case.support(
            Hint,
            tr!(
                "a library found no room for its own buffers, outside the framework's allocator",
                "底层库在框架分配器之外找不到空间放自己的缓冲区"
            ),
        );
    }
    if incident.is(Kind::EngineBuild) {
        case.support(
            Sign,
            tr!(
                "the engine builder ran out while trying its tactics",
                "构建引擎、尝试各种 tactic 时显存耗尽"
            ),
        );
    }
    if incident.is(Kind::GraphCapture) || incident.has(Clue::InGraphCapture) {
        case.support(
            Strong,
            tr!(
                "it failed capturing CUDA graphs, which need memory of their own",
                "失败发生在捕获 CUDA graph 时，它需要额外的显存"
            ),
        );
    }
    if incident.is(Kind::DriverCall) && incident.framework == Framework::LlamaCpp {
        case.support(
            Hint,
            tr!(
                "the model loaded, and scratch space for a computation did not fit beside it",
                "模型已加载，但计算用的临时空间放不下"
            ),
        );
    }
    if let Some(graphs) = incident
        .bytes(Field::Graphs)
        .filter(|&bytes| incident.share_of_capacity(Some(bytes)) >= Some(0.15))
        .map(Bytes)
    {
        case.support(
            Sign,
            tr!(
                "CUDA graphs keep {graphs} that ordinary tensors cannot use",
                "CUDA graph 占着 {graphs}，普通张量无法使用"
            ),
        );
    }
    let beside = incident
        .own_process()
        .zip(incident.bytes(Field::Reserved))
        .map(|(process, reserved)| process.saturating_sub(reserved));
    if let Some(beside) = beside
        .filter(|&bytes| bytes > 2 * GIB && incident.share_of_capacity(Some(bytes)) >= Some(0.3))
        .map(Bytes)
    {
        case.support(Hint, tr!("this process holds {beside} outside the allocator, in a library or a second framework", "本进程在分配器之外还占用 {beside}，来自某个库或另一个框架"));
    }
}
