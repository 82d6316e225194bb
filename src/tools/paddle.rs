use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Paddle, Layer::Framework, Python)
    .traits(&[RunsModels, RecordsGraph, CountsAllProcesses, SuggestsSmallerBatch])
    .package("PaddlePaddle", "paddlepaddle-gpu")
    .options(&[
        number(Key::Batch, "batch_size").written(Call("paddle.io.DataLoader")),
        number(Key::Workers, "num_workers").written(Call("paddle.io.DataLoader")),
        number(Key::Fraction, "FLAGS_fraction_of_gpu_memory_to_use").written(Variable),
        turn_on(Key::MixedPrecision, "with paddle.amp.auto_cast():"),
        turn_on(Key::Checkpointing, "paddle.distributed.fleet.utils.recompute(block, x)"),
        turn_on(Key::Sharded, "paddle.distributed.sharding.group_sharded_parallel"),
        snippet(Fix::ReduceWorkspace, "FLAGS_cudnn_exhaustive_search=false").written(Variable),
        snippet(
            Fix::EfficientAttention,
            "paddle.nn.functional.scaled_dot_product_attention(q, k, v)",
        ),
        snippet(Fix::NoGrad, "with paddle.no_grad():"),
        snippet(Fix::ReleaseReferences, "float(loss)"),
        snippet(Fix::FreeDevice, "nvidia-smi").written(Shell),
        snippet(Fix::RaiseShm, "docker run --shm-size=8g").written(Shell),
        recipe(LiftCap, "FLAGS_gpu_memory_limit_mb=0").written(Variable),
        recipe(ReadMemory, "paddle.device.cuda.memory_allocated()")
            .when(&[Not(&OutOf(Resource::Host))]),
    ]);
