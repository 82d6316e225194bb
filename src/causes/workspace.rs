use super::prelude::*;

const PAGE: Page = page! {
    title: "a library found no room for its own buffers", "底层库没有空间放自己的缓冲区";
    about: "cuBLAS, cuDNN, NCCL, CUDA graphs and engine builders allocate outside the framework's allocator. They often fail only because tensors or another process filled the device first.",
        "cuBLAS、cuDNN、NCCL、CUDA graph 和引擎构建器在框架的分配器之外申请显存。它们失败往往只是因为张量或其他进程先占满了显存。";
    check: "watch nvidia-smi as it fails: if the device is not full, memory is not the cause",
        "失败时观察 nvidia-smi：如果显存没满，原因就不是显存";
};

pub(super) const RULE: Rule =
    Rule::new(PAGE, signals, &[ReduceWorkspace, ReduceBatch, FreeDevice]).first_fixes(first_fixes);

fn signals(Facts { failure, job, ledger, clues, .. }: &Facts, memory: &Memory, case: &mut Case) {
    if !failure.on_device() {
        return;
    }
    if failure.is(Kind::Library) {
        case.support(Message, Hint).because(tr!(
            "a library found no room for its own buffers, outside the framework's allocator",
            "底层库在框架分配器之外找不到空间放自己的缓冲区"
        ));
    }
    if failure.is(Kind::EngineBuild) {
        case.support(Message, Sign).because(tr!(
            "the engine builder ran out while trying its tactics",
            "构建引擎、尝试各种 tactic 时显存耗尽"
        ));
    }
    if failure.is(Kind::GraphCapture) || clues.has(Clue::InGraphCapture) {
        case.support(Message, Strong).because(tr!(
            "it failed capturing the model's graphs, which need memory of their own",
            "失败发生在捕获计算图时，它需要额外的显存"
        ));
    }
    if failure.is(Kind::DriverCall) && job.has(Trait::PlacesLayers) {
        case.support(Message, Hint).because(tr!(
            "the model loaded, and scratch space for a computation did not fit beside it",
            "模型已加载，但计算用的临时空间放不下"
        ));
    }
    if let Some(graphs) =
        ledger.graphs.filter(|&bytes| ledger.share(Some(bytes)) >= Some(0.15)).map(Bytes)
    {
        case.support(Figures, Sign).because(tr!(
            "CUDA graphs keep {graphs} that ordinary tensors cannot use",
            "CUDA graph 占着 {graphs}，普通张量无法使用"
        ));
    }
    if let Some(beside) = memory
        .usage
        .beside_allocator
        .filter(|&bytes| bytes > 2 * GIB && ledger.share(Some(bytes)) >= Some(0.3))
        .map(Bytes)
    {
        case.support(Figures, Hint).because(tr!(
            "this process holds {beside} outside the allocator, in a library or a second framework",
            "本进程在分配器之外还占用 {beside}，来自某个库或另一个框架"
        ));
    }
}

fn first_fixes(Facts { failure, job, .. }: &Facts, _: &Memory) -> &'static [Fix] {
    match job.role {
        _ if job.has(Trait::PlacesLayers) => &[CpuOffload, ReduceBatch, ReduceContext],
        Role::Serves => &[ReduceWorkspace, AdjustReservation],
        Role::Computes => &[ReduceWorkspace, FreeDevice],
        _ if failure.is(Kind::Library) => &[ReduceBatch, FreeDevice, ReduceWorkspace],
        _ => &[],
    }
}
