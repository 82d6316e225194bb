//! NVIDIA's NeMo: its speech models, and the language models of its releases 1 and 2.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("nemo", "NeMo", Layer::Application, &[Overrides(""), Yaml])
    .checked(&[
        Pip("nemo_toolkit", "3.0.0"),
        Pip("nemo_toolkit", "2.4.0"),
        Pip("nemo_toolkit", "1.23.0"),
    ])
    .package("nemo_toolkit")
    .paths(&["nemo/collections/", "nemo/core/", "nemo/lightning/"])
    .prints(&["[NeMo I ", "[NeMo W ", "[NeMo E ", "nemo_toolkit", "nemo.collections"])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(OPTIONS);

const OPTIONS: &[Row] = &[
    number(Key::Batch, "batch_size")
        .default("4")
        .written(Call("model.transcribe"))
        .when(&[TRANSCRIBES]),
    code(
        For(EfficientAttention),
        r#"model.change_attention_model("rel_pos_local_attn", [128, 128])"#,
    )
    .when(&[TRANSCRIBES, CONFORMER, Not(&Shows(&["rel_pos_local_attn"]))])
    .action("attend only to nearby audio", "只对邻近的音频计算注意力")
    .cost(Cost::ChangesResults),
    code(ChunkAnything, "model.change_subsampling_conv_chunking_factor(8)").when(&[
        TRANSCRIBES,
        Under(&["submodules/subsampling"]),
        Not(&Shows(&["change_subsampling_conv"])),
    ]),
    number(Key::EvalBatch, "model.validation_ds.batch_size").when(SPEECH),
    number(Key::Batch, "model.train_ds.batch_size").when(SPEECH),
    number(Key::Accumulation, "trainer.accumulate_grad_batches").when(SPEECH),
    number(Key::Workers, "model.train_ds.num_workers").when(SPEECH),
    lower(For(ReduceInput), "model.train_ds.max_duration")
        .on("20")
        .when(SPEECH)
        .action("leave out the longest recordings", "去掉最长的录音"),
    lower(ChunkLoss, "model.joint.fused_batch_size")
        .on("4")
        .needs(&[("model.joint.fuse_loss_wer", "true")])
        .when(&[Not(&TRANSCRIBES), Under(&["rnnt"])]),
    // Both the Lightning of release 1 and later ones take these two values.
    set(on(Key::Bf16), "trainer.precision", "bf16").when(FULL_PRECISION),
    set(on(Key::Fp16), "trainer.precision", "16").when(FULL_PRECISION),
    number(Key::Batch, "model.micro_batch_size").when(&[NLP]),
    number(Key::SeqLen, "model.encoder_seq_length").when(&[NLP]),
    switch(Key::Checkpointing, "model.activations_checkpoint_granularity")
        .on("full")
        .needs(&[
            ("model.activations_checkpoint_method", "uniform"),
            ("model.activations_checkpoint_num_layers", "1"),
        ])
        .when(&[NLP]),
    raise(For(ShardModel), "model.tensor_model_parallel_size").default("1").when(&[NLP]),
    number(Key::Batch, "recipe.data.micro_batch_size").written(ASSIGNED).when(&[RECIPE]),
    number(Key::SeqLen, "recipe.data.seq_length").written(ASSIGNED).when(&[RECIPE]),
    raise(For(ShardModel), "recipe.trainer.strategy.tensor_model_parallel_size")
        .on("2")
        .written(ASSIGNED)
        .when(&[RECIPE]),
    code(on(Key::Checkpointing), RECOMPUTE).when(&[RECIPE, Not(&Shows(&["recompute_method"]))]),
];

const ASSIGNED: Syntax = Form("", " = ", "");
const RECOMPUTE: &str = r#"recipe.model.config.recompute_granularity = "full"
recipe.model.config.recompute_method = "uniform"
recipe.model.config.recompute_num_layers = 1"#;
const TRANSCRIBES: When = Either(&[Under(&["transcribe"]), Shows(&[".transcribe("])]);
const CONFORMER: When = Shows(&["conformer", "parakeet"]);
const NLP: When = Shows(&["nlp/models/language_modeling/", "encoder_seq_length"]);
const RECIPE: When = Shows(&["collections/llm/", "collections.llm", "nemo/lightning/"]);
const SPEECH: &[When] = &[Not(&TRANSCRIBES), Not(&NLP), Not(&RECIPE)];
const FULL_PRECISION: &[When] = &[Not(&TRANSCRIBES), Not(&RECIPE)];
