use super::prelude::*;

const TRTEXEC: When = Shows(&["trtexec"]);

pub(super) const TOOL: Tool = Tool::of(Framework::TensorRt, Layer::Framework, &[Python])
    .checked(&[Pip("tensorrt-cu12-bindings", "11.4.0.106"), Git("NVIDIA/TensorRT", "a892d22")])
    .commands(&["trtexec "])
    .role(Role::Infers)
    .options(&[
        set(For(ReduceWorkspace), "memPoolSize", "workspace:1024")
            .written(JoinedFlags)
            .when(&[TRTEXEC]),
        set(For(ReduceWorkspace), "maxAuxStreams", "0").written(JoinedFlags).when(&[TRTEXEC]),
        code(
            For(ReduceWorkspace),
            "config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 1 << 30)",
        )
        .when(&[Not(&TRTEXEC), Not(&Shows(&["WORKSPACE, 1 << 30"]))]),
        code(For(ReduceWorkspace), "config.max_aux_streams = 0")
            .when(&[Not(&TRTEXEC), Not(&Shows(&["max_aux_streams = 0"]))]),
    ]);
