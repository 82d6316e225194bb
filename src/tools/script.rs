//! The user's own script, whatever it is built on, and the names that scripts commonly choose.
//!
//! One of these is advised only where the log shows it, and then under the log's own name.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("script", "your own script", Layer::Script, &[Python])
    .commands(&["python ", "python3 "])
    .options(OPTIONS);

/// Options that move memory in ways that no budget follows, unless they are off or 1.
#[rustfmt::skip]
pub(crate) const UNFOLLOWED: &[&str] = &[
    // vLLM and llama.cpp
    "pipeline-parallel-size", "-pp", "tensor-split", "-ts", "cpu-moe", "-cmoe", "n-cpu-moe", "-ncmoe",
    "override-tensor", "-ot",
    // LLaMA-Factory
    "use_galore", "use_apollo", "use_badam",
];

/// Options that count machines, where a count of devices is for each.
pub(crate) const NODES: &[&str] = &["nnodes", "NNODES", "num_nodes"];

const OPTIONS: &[Row] = &[
    // A tool's own meaning of a name comes first.
    number(Key::Batch, "batch_size").part(),
    number(Key::Batch, "bs").also(&["bsz"]).part(),
    number(Key::Batch, "batch").also(&["-b", "train_batch", "micro_batch", "batch_per_gpu"]),
    number(Key::Accumulation, "accumulation_steps").also(&["accum_steps", "accum_iter"]).part(),
    number(Key::Accumulation, "grad_accum").also(&["accum_grad"]),
    number(Key::SeqLen, "seq_len").also(&["sequence_length", "max_length"]).part(),
    number(Key::SeqLen, "max_len").also(&["max_source_length", "source_max_len", "block_size"]),
    number(Key::Resolution, "img_size").also(&["image_size", "resolution", "crop_size"]),
    word(Key::Model, "model_name").also(&["_model"]).part(),
    word(Key::Model, "model_path").also(&["model_id"]),
    word(Key::ConfigFile, "config_file").part(),
    word(Key::ConfigFile, "model_config").also(&["config_name"]),
    number(Key::Params, "all params").also(&["Total params"]),
    number(Key::Params, "trainable params").also(&["number of parameters"]),
    // As a model's configuration and llama.cpp name its dimensions.
    word(Key::ModelType, "model_type").also(&["general.architecture"]),
    number(Key::Hidden, "hidden_size").also(&["n_embd", "d_model"]),
    number(Key::Ffn, "intermediate_size").also(&[
        "ffn_hidden_size",
        "n_ff",
        "d_ff",
        "ffn_dim",
        "encoder_ffn_dim",
    ]),
    number(Key::Heads, "num_attention_heads").also(&[
        "num_heads",
        "n_head",
        "encoder_attention_heads",
    ]),
    number(Key::KvHeads, "num_key_value_heads").also(&["n_head_kv"]),
    number(Key::HeadDim, "head_dim").also(&["n_embd_head_k", "d_kv"]),
    number(Key::Layers, "num_hidden_layers").also(&[
        "n_layer",
        "num_layers",
        "encoder_layers",
        "layers.model",
    ]),
    number(Key::Vocab, "vocab_size").also(&["n_vocab"]),
    switch(Key::Tied, "tie_word_embeddings"),
    number(Key::Positions, "max_position_embeddings").also(&["n_ctx_train"]),
    number(Key::Experts, "num_local_experts").also(&[
        "num_experts",
        "n_routed_experts",
        "moe_num_experts",
        "n_expert",
    ]),
    number(Key::ActiveExperts, "num_experts_per_tok").also(&["n_expert_used"]),
    number(Key::ExpertFfn, "moe_intermediate_size").also(&["n_ff_exp"]),
    number(Key::Latent, "kv_lora_rank"),
    number(Key::RopeDim, "qk_rope_head_dim"),
    number(Key::Patch, "patch_size"),
    number(Key::Window, "sliding_window"),
    switch(Key::Quantized, "quant_method").written(Python),
    number(Key::Bits, "bits").also(&["num_bits"]),
    number(Key::Rank, "lora_rank").also(&["lora_r"]),
    switch(Key::Fp16, "fp16").also(&["use_fp16", "16-bits training"]),
    switch(Key::Bf16, "bf16"),
    switch(Key::MixedPrecision, "amp").also(&["use_amp"]),
    switch(Key::MixedPrecision, "mixed_precision").also(&["Mixed precision type"]),
    word(Key::Dtype, "dtype").also(&["torch_dtype"]),
    switch(Key::Quantized, "quantization").when(TAKES_FEW_BITS),
    switch(Key::Checkpointing, "gradient_checkpointing").also(&["enable_gradient_checkpointing"]),
    switch(Key::Checkpointing, "activation_checkpointing"),
    switch(Key::Checkpointing, "grad_checkpoint").also(&["grad_ckpt"]).part(),
    word(Key::Attention, "attn_impl").part(),
    switch(Key::Lora, "use_lora").also(&["use_peft", "lora_rank", "lora_r"]),
    word(Key::Optimizer, "optim").also(&["optimizer"]),
    switch(Key::Offload, "cpu_offload").part(),
    switch(Key::Offload, "-offload"),
    switch(Key::Sharded, "use_fsdp"),
    number(Key::Devices, "nproc_per_node").also(&["num_gpus", "n_gpu"]),
    number(Key::Devices, "world_size").also(&["num_processes"]),
    number(Key::Workers, "num_workers").also(&["num_proc"]).part(),
    number(Key::Workers, "workers").also(&["MAX_JOBS"]),
    number(Key::Fraction, "mem_fraction").also(&["memory_fraction"]).part(),
    // Options that mean nothing to a diagnosis.
    lower(For(ReduceBatch), "-n_samples").also(&["images_per_prompt"]).part(),
    lower(For(ReduceBatch), "num_beams")
        .also(&["beam_size"])
        .when(&[In(Phase::Generate)])
        .cost(Cost::ChangesResults),
    lower(For(ReduceInput), "num_frames")
        .also(&["n_frames", "frame_num", "max_frames", "video_length"])
        .part(),
    lower(For(ReduceInput), "max_pixels").also(&["max_duration", "num_points"]).part(),
    lower(For(ReduceInput), "max_new_tokens")
        .least(SHORTEST_REPLY)
        .when(&[In(Phase::Generate)])
        .action("generate fewer tokens", "减少生成的 token 数"),
    lower(For(FewerWorkers), "n_envs").also(&["num_envs"]),
    lower(Tile, "tile").also(&["tile_size"]).on("256"),
    lower(ShrinkTiles, "tile").also(&["tile_size"]),
    set(Tile, "tiling", "true").also(&["tiled"]).part(),
    lower(ChunkAnything, "chunk_size").also(&["chunk"]).part(),
    set(For(CpuOffload), "offload", "true").also(&["low_vram"]).part(),
    raise(For(CpuOffload), "blocks_to_swap").on("8"),
    remove(For(DisableOffload), "offload").part(),
    set(on(Key::Quantized), "load_in_4bit", "true").also(&["use_4bit"]).when(TAKES_FEW_BITS),
    set(any(Key::Dtype), "half", "true").also(&["use_half"]),
    remove(For(SmallerDtype), "-fp32").also(&["-no-half"]),
    set(For(GradientCheckpointing), "use_checkpoint", "true").also(&["with_cp"]),
    set(For(EfficientAttention), "flash_attn", "true")
        .also(&["flash_attention", "xformers"])
        .part(),
    set(For(StreamData), "streaming", "true").also(&["lazy"]).part(),
    set(For(StreamData), "preload", "false").also(&["in_memory"]).part(),
    code(any(Key::ArrayDtype), "dtype=np.{}"),
    code(For(ReleaseReferences), "output.detach().cpu()").when(&[Has(Clue::CodeCollectsOutputs)]),
    code(For(ReleaseReferences), "loss.item()")
        .when(&[Either(&[Has(Clue::CodeKeepsGraph), Has(Clue::UnderTraining)])]),
    code(For(CheckShape), "loss_fn(output.view_as(target), target)")
        .when(&[Has(Clue::LossBroadcasts)]),
    code(DropModel, "del model; gc.collect()"),
    code(ReadMemory, "psutil.Process().memory_info().rss").when(&[OutOf(Resource::Host)]),
];

/// Quantized weights train only through adapters.
const TAKES_FEW_BITS: &[When] = &[Either(&[Not(&Job(Role::Trains)), Uses(Key::Lora)])];
