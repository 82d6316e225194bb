use super::prelude::*;

const CUDA_OPTION: Syntax =
    Form(r#"providers=[("CUDAExecutionProvider", {""#, r#"": ""#, r#""})]"#);
const ON_CUDA: &[When] = &[OutOf(Resource::Device), Not(&Device(DeviceKind::DirectMl))];

pub(super) const TOOL: Tool = Tool::of(Framework::OnnxRuntime, Layer::Framework, &[CUDA_OPTION])
    .checked(&[Pip("onnxruntime-gpu", "1.32.0")])
    .goes_in("InferenceSession(...)")
    .role(Role::Infers)
    .traits(&[RunsModels, RunsFixedGraph])
    .options(&[
        remove(LiftCap, "gpu_mem_limit"),
        code(LiftCap, r#"providers=["CUDAExecutionProvider"]"#)
            .when(&[Is(Kind::CapExceeded)])
            .action("raise gpu_mem_limit, or leave it out", "调高或去掉 gpu_mem_limit"),
        set(For(ReduceWorkspace), "cudnn_conv_use_max_workspace", "0").when(ON_CUDA),
        set(For(ReduceWorkspace), "cudnn_conv_algo_search", "HEURISTIC").when(ON_CUDA),
        set(For(AllocatorConfig), "arena_extend_strategy", "kSameAsRequested")
            .when(ON_CUDA)
            .action("grow the arena only by what is asked for", "让内存池只按需增长"),
        set(For(AdjustReservation), "arena_extend_strategy", "kSameAsRequested")
            .when(ON_CUDA)
            .action("grow the arena only by what is asked for", "让内存池只按需增长"),
        code(For(AllocatorConfig), "sess_options.enable_cpu_mem_arena = False")
            .when(&[OutOf(Resource::Host), Not(&Shows(&["enable_cpu_mem_arena = False"]))])
            .action("return RAM after each use, with no arena", "不用内存池，用完即归还内存"),
    ]);
