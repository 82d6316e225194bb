use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("invokeai", "InvokeAI", Layer::Application, &[Yaml])
    .checked(&[Pip("invokeai", "6.14.2"), Pip("invokeai", "5.15.0")])
    .goes_in("invokeai.yaml")
    .package("InvokeAI")
    .paths(&["invokeai/app/", "invokeai/backend/"])
    .prints(&["[InvokeAI]", "Error while invoking session", "invokeai.yaml", "invokeai-web"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients, Diffuses])
    .options(&[
        // Newer releases have it on by default.
        set(For(CpuOffload), "enable_partial_loading", "true").when(&[Either(&[
            Not(&SurelySince(Version(6, 14))),
            Shows(&["enable_partial_loading"]),
        ])]),
        raise(For(CpuOffload), "device_working_mem_gb").default("3").action(
            "leave more of the device free, so that more of the model stays in RAM",
            "多预留一些显存，让更多权重留在内存里",
        ),
        set(Tile, "force_tiled_decode", "true").default("false").when(&[Under(&[
            "invocations/latents_to_image.py",
            "invocations/image_to_latents.py",
        ])]),
        set(For(ReduceBatch), "sequential_guidance", "true")
            .default("false")
            .action("run the two passes of guidance one after the other", "依次计算引导的两次前向")
            .when(&[Under(&["invocations/denoise_latents.py"])]),
        set(For(AllocatorConfig), "pytorch_cuda_alloc_conf", "backend:cudaMallocAsync")
            .action("use CUDA's own allocator", "改用 CUDA 自带的分配器")
            .when(&[Device(DeviceKind::Cuda), Not(&Has(Clue::AsyncAllocator))]),
        set(For(LowMemoryLoad), "keep_ram_copy_of_weights", "false")
            .default("true")
            .action(
                "keep no copy in RAM of what is on the device",
                "已在显卡上的权重不在内存里留副本",
            )
            .cost(Cost::Slower),
    ]);
