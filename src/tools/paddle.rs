use super::prelude::*;
use DeviceKind::{Hip, Npu, Xpu};

pub(super) const TOOL: Tool = Tool::of(Framework::Paddle, Layer::Framework, &[Python])
    .checked(&[Pip("paddlepaddle", "3.3.1"), super::docker::MANUAL])
    .traits(&[RunsModels, RecordsGraph, CountsAllProcesses, SuggestsSmallerBatch])
    .package("paddlepaddle-gpu")
    .options(&[
        number(Key::Batch, "batch_size").written(LOADER),
        number(Key::Workers, "num_workers").written(LOADER),
        number(Key::Fraction, "FLAGS_fraction_of_gpu_memory_to_use").written(Variable),
        code(on(Key::MixedPrecision), "with paddle.amp.auto_cast():")
            .note("in training, with paddle.amp.GradScaler", "训练时配合 paddle.amp.GradScaler"),
        code(on(Key::Checkpointing), "x = paddle.distributed.fleet.utils.recompute(block, x)"),
        code(
            on(Key::Sharded),
            "from paddle.distributed.sharding import group_sharded_parallel\n\
             model, optimizer, _ = group_sharded_parallel(model, optimizer, \"p_g_os\")",
        ),
        lower(For(ReduceWorkspace), "FLAGS_conv_workspace_size_limit").on("128").written(Variable),
        code(For(EfficientAttention), "paddle.nn.functional.scaled_dot_product_attention(q, k, v)"),
        code(For(NoGrad), "with paddle.no_grad():"),
        code(For(ReleaseReferences), "total_loss += float(loss)"),
        code(DropModel, "del model; gc.collect(); paddle.device.cuda.empty_cache()")
            .when(&[Not(&OutOf(Resource::Host))]),
        code(For(FreeDevice), "nvidia-smi").written(Shell).when(&[Not(&Either(&[
            Device(Hip),
            Device(Npu),
            Device(Xpu),
        ]))]),
        super::docker::SHM,
        super::docker::HOST_SHM,
        set(LiftCap, "FLAGS_gpu_memory_limit_mb", "0").written(Variable),
        code(ReadMemory, "paddle.device.cuda.memory_allocated()")
            .when(&[Not(&OutOf(Resource::Host))]),
    ]);

const LOADER: Syntax = Call("paddle.io.DataLoader");
