use super::prelude::*;
use crate::vocab::DeviceKind::{Hip, Mps, Npu};

pub(super) const TOOL: Tool = Tool::of(Framework::PyTorch, Layer::Framework, Python)
    .traits(&[
        RunsModels,
        RecordsGraph,
        CountsTensors,
        RoundsToSegments,
        CapsOnRequest,
        SuggestsAllocatorOptions,
        CarriesEngines,
        PresumedUnderKill,
    ])
    .package("PyTorch", "torch")
    .commands(&["torchrun "])
    .old_words(&[("reserved in total", Version(2, 0)), ("cached)", Version(2, 0))])
    .options(&[
        number(Key::Batch, "batch_size").written(Keywords).when(&[Has(Clue::UnderDiffusion)]),
        number(Key::Batch, "batch_size").written(LOADER),
        number(Key::Workers, "num_workers").written(LOADER),
        switch(Key::PinMemory, "pin_memory").off("False").written(LOADER),
        switch(Key::Foreach, "foreach").off("False").written(Call("torch.optim.AdamW")),
        switch(Key::ExpandableSegments, "expandable_segments")
            .part()
            .anywhere()
            .written(NPU)
            .when(&[Device(Npu), NOT_WINDOWS]),
        switch(Key::ExpandableSegments, "expandable_segments").written(CUDA).when(&[
            Not(&Device(Hip)),
            NOT_WINDOWS,
            Since(Version(2, 1)),
        ]),
        number(Key::SplitSize, "max_split_size_mb")
            .part()
            .anywhere()
            .written(HIP)
            .when(&[Device(Hip)]),
        number(Key::SplitSize, "max_split_size_mb").written(NPU).when(&[Device(Npu)]),
        number(Key::SplitSize, "max_split_size_mb").written(CUDA),
        turn_on(Key::Bf16, "with torch.autocast(device.type, dtype=torch.bfloat16):"),
        turn_on(Key::Fp16, "with torch.autocast(device.type, dtype=torch.float16):"),
        code(Key::Dtype, "model.to(torch.{}).to(device)"),
        turn_on(
            Key::Checkpointing,
            "torch.utils.checkpoint.checkpoint(block, x, use_reentrant=False)",
        ),
        turn_on(Key::Sharded, "torch.distributed.fsdp.FullyShardedDataParallel(model)")
            .when(&[Has(Clue::UnderTraining)]),
        snippet(Fix::TrainFewerParams, "layer.requires_grad_(False)"),
        code(Key::Fraction, "torch.cuda.set_per_process_memory_fraction({})"),
        snippet(Fix::ReduceWorkspace, "torch.backends.cudnn.benchmark = False"),
        snippet(Fix::EfficientAttention, r#"attn_implementation="flash_attention_2""#)
            .written(Keywords)
            .when(&[Has(Clue::InFusedAttention)]),
        snippet(Fix::EfficientAttention, "F.scaled_dot_product_attention(q, k, v)"),
        snippet(Fix::NoGrad, "with torch.no_grad():"),
        snippet(Fix::FreeDevice, "nvidia-smi").written(Shell),
        snippet(Fix::AssignDevices, r#"torch.load(path, map_location="cpu")"#)
            .when(&[Has(Clue::InCheckpointRead)]),
        snippet(
            Fix::AssignDevices,
            "DistributedDataParallel(model, device_ids=[local_rank])  # under torchrun",
        )
        .when(&[Has(Clue::UnderDataParallel)]),
        snippet(Fix::AssignDevices, "torch.cuda.set_device(local_rank)"),
        snippet(Fix::LighterOptimizer, "torch.optim.Adafactor(model.parameters())")
            .when(&[Since(Version(2, 5))]),
        snippet(Fix::LighterOptimizer, "bitsandbytes.optim.AdamW8bit(model.parameters())"),
        snippet(Fix::LowMemoryLoad, r#"torch.load(path, map_location="cpu", mmap=True)"#),
        snippet(Fix::RaiseShm, "docker run --shm-size=8g").written(Shell),
        recipe(DropModel, "del model; gc.collect(); torch.cuda.empty_cache()")
            .when(&[Not(&OutOf(Resource::Host))]),
        recipe(LiftCap, "PYTORCH_MPS_HIGH_WATERMARK_RATIO=0.0")
            .written(Variable)
            .when(&[Device(Mps)]),
        recipe(ReadMemory, "torch.mps.current_allocated_memory()").when(&[Device(Mps)]),
        recipe(ReadMemory, "torch.cuda.memory_allocated()").when(&[Not(&OutOf(Resource::Host))]),
        sign(Key::MixedPrecision, On, "autocast("),
        sign(Key::MixedPrecision, On, "GradScaler("),
        sign(Key::MixedPrecision, On, "scaler.scale("),
        sign(Key::Dtype, Word("float16"), ".half()"),
        sign(Key::ExpandableSegments, On, "expandable_segments is enabled"),
        sign(Key::ExpandableSegments, On, "expandable_segments: memory mapping failed"),
    ]);

const LOADER: Syntax = Call("DataLoader");
const CUDA: Syntax = Inside("PYTORCH_CUDA_ALLOC_CONF");
const HIP: Syntax = Inside("PYTORCH_HIP_ALLOC_CONF");
const NPU: Syntax = Inside("PYTORCH_NPU_ALLOC_CONF");
const NOT_WINDOWS: When = Not(&Has(Clue::Windows));
