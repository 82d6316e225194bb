use super::prelude::*;
use DeviceKind::{DirectMl, Hip, Mps, Npu, Tpu, Xpu};

pub(super) const TOOL: Tool = Tool::of(Framework::PyTorch, Layer::Framework, &[Python])
    .traits(&[
        RunsModels,
        RecordsGraph,
        CountsTensors,
        RoundsToSegments,
        CapsOnRequest,
        SuggestsAllocatorOptions,
        CarriesEngines,
    ])
    // It is by far the commonest framework.
    .presumed(&[Killed, Not(&Has(Clue::PoolTaken))])
    .checked(&[
        Pip("torch", "2.16.0"),
        Pip("torch", "2.6.0"),
        Pip("torch", "2.5.0"),
        Pip("torch", "2.4.1"),
        Pip("torch", "2.3.1"),
        Pip("torch", "2.1.0"),
        Pip("torch", "2.0.1"),
        Git("Ascend/pytorch", "9e73e70"),
        Pip("bitsandbytes", "0.42.0"),
        super::docker::MANUAL,
    ])
    .package("torch")
    .commands(&["torchrun "])
    .old_words(&[
        ("GiB cached)", Version(1, 9)),
        ("MiB cached)", Version(1, 9)),
        ("KiB cached)", Version(1, 9)),
        ("bytes cached)", Version(1, 9)),
        ("reserved in total", Version(2, 0)),
        ("total capacty", Version(2, 3)),
        ("torch.cuda.OutOfMemoryError: CUDA", Version(2, 3)),
        ("torch.cuda.OutOfMemoryError: HIP", Version(2, 3)),
    ])
    .new_words(&[("torch.OutOfMemoryError", Version(2, 4))])
    .options(&[
        // The loader's defaults are left out: nearly every script sets its own.
        number(Key::Batch, "batch_size").written(Keywords).when(&[Has(Clue::UnderDiffusion)]),
        number(Key::Batch, "batch_size").written(LOADER).when(&[
            Either(&[Not(&Job(Role::Infers)), In(Phase::Eval), Shows(&["DataLoader"])]),
            Not(&In(Phase::Generate)),
        ]),
        number(Key::Batch, "batch_size").written(Keywords).when(&[Not(&In(Phase::Generate))]),
        number(Key::Workers, "num_workers").written(LOADER),
        switch(Key::PinMemory, "pin_memory").off("false").written(LOADER),
        set(Unpin, "pin_memory", "false").written(LOADER),
        switch(Key::Foreach, "foreach").off("false").written(ADAMW),
        set(UpdateInPlace, "foreach", "false").written(ADAMW),
        switch(Key::ExpandableSegments, "expandable_segments")
            .on("True")
            .part()
            .anywhere()
            .written(NPU)
            .when(&[Device(Npu), NOT_WINDOWS]),
        switch(Key::ExpandableSegments, "expandable_segments").on("True").written(CUDA).when(&[
            Not(&Device(Hip)),
            NOT_WINDOWS,
            Since(Version(2, 1)),
        ]),
        number(Key::SplitSize, "max_split_size_mb")
            .part()
            .anywhere()
            .written(HIP)
            .when(&[Device(Hip), HAS_SPLIT_SIZE]),
        number(Key::SplitSize, "max_split_size_mb").written(NPU).when(&[Device(Npu)]),
        number(Key::SplitSize, "max_split_size_mb").written(CUDA).when(&[HAS_SPLIT_SIZE]),
        // A message that is cut short has lost the words that tell.
        number(Key::SplitSize, "max_split_size_mb")
            .written(CUDA)
            .when(&[Not(&HAS_SPLIT_SIZE), Since(Version(1, 10))])
            .note("from PyTorch 1.10", "需要 PyTorch 1.10 及以上"),
        code(For(AllocatorConfig), "pip install --upgrade torch")
            .written(Shell)
            .when(&[Not(&HAS_SPLIT_SIZE)])
            .action(
                "upgrade PyTorch, whose allocator takes options from 1.10",
                "升级 PyTorch；从 1.10 起才能设置分配器选项",
            ),
        code(on(Key::Bf16), "with torch.autocast(\"cuda\", dtype=torch.bfloat16):")
            .when(&[ON_CUDA])
            .note("around the forward pass and the loss", "包住前向计算和 loss"),
        code(on(Key::Bf16), "with torch.autocast(device.type, dtype=torch.bfloat16):"),
        code(
            on(Key::Fp16),
            "scaler = torch.cuda.amp.GradScaler()\n\
             with torch.autocast(\"cuda\"): loss = loss_fn(model(x), y)\n\
             scaler.scale(loss).backward(); scaler.step(optimizer); scaler.update()",
        )
        .when(&[ON_CUDA, TRAINS])
        .note("make the scaler once, before the loop", "scaler 只需在循环前创建一次"),
        code(on(Key::Fp16), "with torch.autocast(\"cuda\", dtype=torch.float16):").when(&[ON_CUDA]),
        code(on(Key::Fp16), "with torch.autocast(device.type, dtype=torch.float16):"),
        code(any(Key::Dtype), "model.to(torch.{}).to(device)"),
        code(any(Key::ArrayDtype), "dtype=torch.{}").when(&[Reports]),
        code(
            on(Key::Checkpointing),
            "from torch.utils.checkpoint import checkpoint\n\
             x = checkpoint(block, x, use_reentrant=False)",
        )
        .note("in forward(), for each large block", "在 forward() 中用于每个较大的模块"),
        // Wrapped only at its root, a model is gathered whole on each device.
        code(
            on(Key::Sharded),
            "from torch.distributed.fsdp import fully_shard\n\
             for block in [*model.layers, model]: fully_shard(block)",
        )
        .when(&[Has(Clue::UnderTraining), SurelySince(Version(2, 6))])
        .note(
            "under torchrun, before the optimizer is made",
            "用 torchrun 启动，并在创建优化器之前调用",
        ),
        code(
            on(Key::Sharded),
            "from torch.distributed.fsdp import FullyShardedDataParallel as FSDP, wrap\n\
             model = FSDP(model, auto_wrap_policy=wrap.size_based_auto_wrap_policy, \
             device_id=local_rank)",
        )
        .when(&[Has(Clue::UnderTraining)])
        .note(
            "under torchrun, before the optimizer is made",
            "用 torchrun 启动，并在创建优化器之前调用",
        ),
        code(For(TrainFewerParams), "model.requires_grad_(False); model.head.requires_grad_(True)")
            .note("head stands for the layers to train", "head 代表要训练的层"),
        code(any(Key::Fraction), "torch.cuda.set_per_process_memory_fraction({})"),
        code(For(ReduceWorkspace), "torch.backends.cudnn.benchmark = False")
            .when(&[Not(&Shows(&["cudnn.benchmark = False"]))]),
        code(For(EfficientAttention), "attention(q, k, v, need_weights=False)").when(&[
            Under(&["multi_head_attention_forward"]),
            Not(&Has(Clue::InFusedAttention)),
            Not(&Shows(&["need_weights=False"])),
            Since(Version(2, 0)),
        ]),
        code(
            For(EfficientAttention),
            "from torch.nn.attention import SDPBackend, sdpa_kernel\n\
             with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION]):",
        )
        .when(&[Has(Clue::InFusedAttention), ON_CUDA, Since(Version(2, 3))])
        .action(
            "allow only fused attention kernels; if none can run, PyTorch says why",
            "只允许融合的注意力 kernel；若都不可用，PyTorch 会说明原因",
        ),
        code(For(EfficientAttention), "F.scaled_dot_product_attention(q, k, v)")
            .when(&[Not(&Has(Clue::InFusedAttention)), Since(Version(2, 0))])
            .note("in place of softmax(q @ k.T) @ v", "代替 softmax(q @ k.T) @ v"),
        code(
            ChunkLoss,
            "sum(checkpoint(head_loss, h, y, use_reentrant=False)\n    \
             for h, y in zip(hidden.chunk(8), labels.chunk(8))) / len(labels)",
        )
        .when(&[Not(&Under(&["/transformers/"]))])
        .note(
            "head_loss is the output layer and a summed loss, over flattened tokens",
            "head_loss 是输出层加求和的 loss，输入为展平后的 token",
        ),
        code(KeepSparse, "F.embedding(ids, weight)")
            .when(&[Reports, Under(&["one_hot"])])
            .note("or give the loss the class indices", "或直接把类别索引传给 loss"),
        code(KeepSparse, "torch.sparse.mm(sparse, dense)").when(&[Reports, Under(&["to_dense"])]),
        code(ChunkAnything, "torch.cat([f(part) for part in x.chunk(16)])")
            .when(&[Reports, Either(&[Has(Clue::InAllPairs), Not(&TRAINS)])])
            .note("f is the failing step and its reduction", "f 是出错的那一步及其后的归约"),
        code(For(NoGrad), "with torch.no_grad():")
            .when(&[Not(&Has(Clue::UntrainedHasGradients))])
            .note("around the whole loop; eval() is not enough", "包住整个循环；只用 eval() 不够"),
        code(For(NoGrad), "teacher.requires_grad_(False)")
            .when(&[Has(Clue::UntrainedHasGradients)])
            .action("freeze the model that is not trained", "冻结不参与训练的那个模型"),
        code(For(ReleaseReferences), KEEP_OUTPUT)
            .when(&[Either(&[Has(Clue::CodeCollectsOutputs), Has(Clue::KeepsOutputs)])]),
        code(For(ReleaseReferences), KEEP_LOSS)
            .when(&[Either(&[Has(Clue::CodeKeepsGraph), Has(Clue::KeepsLosses)])]),
        code(For(ReleaseReferences), "loss.backward(); state = state.detach()")
            .when(&[Has(Clue::CodeRetainsGraph)])
            .action(
                "drop retain_graph=True, and detach what one step hands to the next",
                "去掉 retain_graph=True，并 detach 传给下一步的张量",
            ),
        code(For(ReleaseReferences), KEEP_LOSS)
            .when(&[Has(Clue::UnderTraining), Not(&In(Phase::Eval))]),
        code(For(ReleaseReferences), KEEP_OUTPUT).when(&[ON_DEVICE]),
        code(For(OffloadPredictions), KEEP_OUTPUT).when(&[ON_DEVICE]),
        code(For(FreeDevice), "nvidia-smi").written(Shell).when(&[ON_CUDA, Not(&Device(Hip))]),
        code(For(AssignDevices), r#"torch.load(path, map_location="cpu")"#)
            .when(&[Has(Clue::InCheckpointRead)]),
        code(For(AssignDevices), "model = DistributedDataParallel(model, device_ids=[local_rank])")
            .when(&[Has(Clue::UnderDataParallel)])
            .note(
                "under torchrun, in place of DataParallel",
                "用 torchrun 启动，代替 DataParallel",
            ),
        code(For(AssignDevices), r#"torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))"#)
            .when(&[ON_CUDA])
            .note("before anything else uses a GPU", "放在任何 GPU 操作之前"),
        code(For(LighterOptimizer), "torch.optim.Adafactor(model.parameters())")
            .when(&[SurelySince(Version(2, 5))]),
        code(For(LighterOptimizer), "torch.optim.Adafactor(model.parameters())")
            .when(&[Since(Version(2, 5))])
            .note("from PyTorch 2.5", "需要 PyTorch 2.5 及以上"),
        code(For(LighterOptimizer), "bitsandbytes.optim.AdamW8bit(model.parameters(), lr=lr)")
            .note("pip install bitsandbytes", "需先 pip install bitsandbytes"),
        code(For(LowMemoryLoad), r#"torch.load(path, map_location="cpu", mmap=True)"#)
            .when(&[Since(Version(2, 1)), Not(&Shows(&["mmap=True"]))]),
        code(For(LowMemoryLoad), r#"torch.load(path, map_location="cpu")"#)
            .when(&[ON_DEVICE, Has(Clue::InCheckpointRead)]),
        super::docker::SHM,
        super::docker::HOST_SHM,
        code(DropModel, "del model; gc.collect(); torch.mps.empty_cache()").when(&[Device(Mps)]),
        code(DropModel, "del model, optimizer; gc.collect(); torch.cuda.empty_cache()")
            .when(&[ON_CUDA, TRAINS]),
        code(DropModel, "del model; gc.collect(); torch.cuda.empty_cache()").when(&[ON_CUDA]),
        set(LiftCap, "PYTORCH_MPS_HIGH_WATERMARK_RATIO", "0.0")
            .written(Variable)
            .when(&[Device(Mps)]),
        code(ReadMemory, "torch.mps.current_allocated_memory()").when(&[Device(Mps)]),
        code(ReadMemory, "torch.xpu.memory_allocated()").when(&[Device(Xpu)]),
        code(ReadMemory, "torch.cuda.memory_allocated()").when(&[ON_CUDA]),
        sign(Key::MixedPrecision, On, "autocast("),
        sign(Key::MixedPrecision, On, "GradScaler("),
        sign(Key::MixedPrecision, On, "scaler.scale("),
        sign(Key::Dtype, Word("float16"), ".half()"),
        sign(Key::ExpandableSegments, On, "expandable_segments is enabled"),
        sign(Key::ExpandableSegments, On, "expandable_segments: memory mapping failed"),
    ]);

const LOADER: Syntax = Call("DataLoader");
const ADAMW: Syntax = Call("torch.optim.AdamW");
const CUDA: Syntax = Inside("PYTORCH_CUDA_ALLOC_CONF");
const HIP: Syntax = Inside("PYTORCH_HIP_ALLOC_CONF");
const NPU: Syntax = Inside("PYTORCH_NPU_ALLOC_CONF");

const KEEP_LOSS: &str = "total_loss += loss.item()";
const KEEP_OUTPUT: &str = "outputs.append(output.detach().cpu())";

const NOT_WINDOWS: When = Not(&Has(Clue::Windows));
const TRAINS: When = Either(&[Job(Role::Trains), Has(Clue::UnderTraining)]);
const ON_DEVICE: When = Not(&OutOf(Resource::Host));
/// `torch.cuda` serves AMD's cards too.
const ON_CUDA: When = Not(&Either(&[
    OutOf(Resource::Host),
    Device(Mps),
    Device(Npu),
    Device(Xpu),
    Device(Tpu),
    Device(DirectMl),
]));
/// The older wording of the message names the option wherever it exists.
const HAS_SPLIT_SIZE: When =
    Either(&[Since(Version(2, 1)), SurelySince(Version(1, 10)), Shows(&["max_split_size_mb"])]);
