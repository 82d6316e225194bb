use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("megatron", Layer::Library, Flags)
    .paths(&["megatron/"])
    .prints(&["tensor_model_parallel_size ."])
    .traits(&[ShardsState, DerivesAccumulation, PrintsOtherNames])
    .options(&[
        number(Key::Batch, "micro-batch-size"),
        number(Key::SeqLen, "seq-length"),
        switch(Key::Bf16, "bf16"),
        switch(Key::Fp16, "fp16"),
        switch(Key::Checkpointing, "recompute-activations").anywhere(),
        switch(Key::Offload, "optimizer-cpu-offload"),
        turn_on(Key::Sharded, "--use-distributed-optimizer --tensor-model-parallel-size <N>"),
        snippet(Fix::EfficientAttention, "--use-flash-attn"),
        snippet(Fix::Chunk, "--cross-entropy-loss-fusion"),
        snippet(Fix::LighterOptimizer, "--use-precision-aware-optimizer"),
    ]);
