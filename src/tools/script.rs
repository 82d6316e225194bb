//! The user's own script, whatever it is built on.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("script", Layer::Script, Python).commands(&["python ", "python3 "]).options(&[
        code(Key::ArrayDtype, "dtype=np.{}"),
        snippet(Fix::ReleaseReferences, "output.detach().cpu()")
            .when(&[Has(Clue::CodeCollectsOutputs)]),
        snippet(Fix::ReleaseReferences, "loss.item()").when(&[Has(Clue::CodeKeepsGraph)]),
        snippet(Fix::ReleaseReferences, "loss.item()").when(&[Has(Clue::UnderTraining)]),
        snippet(Fix::CheckShape, "loss_fn(output.view_as(target), target)")
            .when(&[Has(Clue::LossBroadcasts)]),
        recipe(DropModel, "del model; gc.collect()"),
        recipe(ReadMemory, "psutil.Process().memory_info().rss").when(&[OutOf(Resource::Host)]),
        // The names that scripts commonly choose. A tool's own meaning of one comes first.
        number(Key::Batch, "batch_size").part(),
        number(Key::Batch, "batch").also(&["bs"]),
        number(Key::Accumulation, "accumulation_steps").part(),
        number(Key::Accumulation, "grad_accum"),
        number(Key::SeqLen, "seq_len").also(&["sequence_length", "max_length"]).part(),
        number(Key::SeqLen, "max_len").also(&["max_source_length", "block_size"]),
        number(Key::Resolution, "img_size").also(&["image_size", "resolution"]),
        word(Key::Model, "model_name").also(&["_model"]).part(),
        word(Key::Model, "model_path").also(&["model_id"]),
        word(Key::ConfigFile, "config_file").part(),
        word(Key::ConfigFile, "model_config").also(&["config_name"]),
        number(Key::Params, "all params").also(&["Total params"]),
        number(Key::Params, "trainable params").also(&["number of parameters"]),
        number(Key::Hidden, "hidden_size"),
        number(Key::Ffn, "intermediate_size").also(&["ffn_hidden_size"]),
        number(Key::Heads, "num_attention_heads").also(&["num_heads"]),
        number(Key::Vocab, "vocab_size"),
        switch(Key::Fp16, "fp16").also(&["use_fp16", "16-bits training"]),
        switch(Key::Bf16, "bf16"),
        switch(Key::MixedPrecision, "amp").also(&["use_amp"]),
        switch(Key::MixedPrecision, "mixed_precision").also(&["Mixed precision type"]),
        word(Key::Dtype, "dtype").also(&["torch_dtype"]),
        switch(Key::Quantized, "quantization"),
        switch(Key::Checkpointing, "gradient_checkpointing")
            .also(&["enable_gradient_checkpointing"]),
        switch(Key::Checkpointing, "grad_checkpoint").also(&["activation_checkpointing"]),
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
        sign(Key::Checkpointing, On, "smartly offload gradients"),
    ]);
