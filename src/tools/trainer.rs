//! Transformers' `Trainer`.

use super::When;
use super::datasets::MAPPING;
use super::prelude::*;
use super::transformers::{
    NEW_LOADING, NEW_WORDS, NO_CHECKPOINTS, NO_SDPA, OLD_LOADING, OLD_WORDS, ONCE_NO_CHECKPOINTS,
};
use crate::vocab::DeviceKind::Cuda;

pub(super) const TOOL: Tool =
    Tool::new("transformers.Trainer", "Trainer", Layer::Library, &[Keywords, Flags, Yaml, Json])
        .goes_in("TrainingArguments")
        .checked(&[
            Pip("transformers", "5.27.1"),
            Pip("transformers", "4.57.1"),
            Pip("trl", "1.20.0"),
        ])
        .package("transformers")
        .old_words(OLD_WORDS)
        .new_words(NEW_WORDS)
        .paths(&["transformers/trainer", "_inner_training_loop"])
        .prints(&[
            "per_device_train_batch_size",
            "Instantaneous batch size",
            "TrainingArguments",
            "Seq2SeqTrainer",
            "Seq2SeqTrainingArguments",
            "eval_accumulation_steps",
        ])
        .role(Role::Trains)
        .traits(&[HasCommonTitle, TurnsOffGradients, KeepsNoLosses, ReadsText])
        .traits_when(&[NEW_LOADING, OLD_LOADING, (FusesOptimizer, SurelySince(Version(4, 57)))])
        .presumed(&[Either(&[Unnamed, TUNES_UNSEEN]), Job(Role::Trains)])
        .options(&[
            number(Key::EvalBatch, "per_device_eval_batch_size").default("8"),
            number(Key::Batch, "per_device_train_batch_size").default("8"),
            number(Key::Accumulation, "gradient_accumulation_steps").default("1"),
            number(Key::Workers, "dataloader_num_workers").default("0").when(&[Not(&MAPPING)]),
            switch(Key::PinMemory, "dataloader_pin_memory").off("false").default("true"),
            switch(Key::Bf16, "bf16").default("false"),
            switch(Key::Fp16, "fp16").default("false"),
            NO_CHECKPOINTS,
            ONCE_NO_CHECKPOINTS,
            switch(Key::Checkpointing, "gradient_checkpointing")
                .default("false")
                .when(&[Not(&SurelySince(Version(5, 23)))]),
            switch(Key::Checkpointing, "activation_checkpointing")
                .default("false")
                .when(&[SurelySince(Version(5, 23))]),
            switch(Key::Sharded, "fsdp")
                .anywhere()
                .on("full_shard auto_wrap")
                .when(&[Not(&ZERO), Not(&SurelySince(Version(5, 10)))]),
            switch(Key::Sharded, "fsdp").when(&[Not(&ZERO), SurelySince(Version(5, 10))]),
            set(on(Key::Offload), "fsdp", "full_shard auto_wrap offload").when(&[
                Uses(Key::Sharded),
                Not(&ZERO),
                Not(&FSDP_BY_LAUNCHER),
                Not(&SurelySince(Version(5, 10))),
            ]),
            set(on(Key::Offload), "fsdp_config", r#"{"cpu_offload": true}"#).when(&[
                Uses(Key::Sharded),
                Not(&ZERO),
                Not(&FSDP_BY_LAUNCHER),
                SurelySince(Version(5, 10)),
            ]),
            set(on(Key::Offload), "deepspeed", OFFLOAD)
                .when(&[Not(&ZERO), Not(&Uses(Key::Sharded))])
                .besides(
                    "needs the deepspeed package and its launcher",
                    "需安装 deepspeed 并用它启动",
                ),
            set(UpdateInPlace, "optim", "adamw_torch_fused").when(&[Not(&ZERO)]),
            set(For(LighterOptimizer), "optim", "adamw_bnb_8bit")
                .when(&[Device(Cuda), Not(&ZERO), Not(&Uses(Key::Sharded)), Not(&LIGHT_OPTIMIZER)])
                .note("needs the bitsandbytes package", "需安装 bitsandbytes"),
            set(For(LighterOptimizer), "optim", "adafactor"),
            set(ChunkLoss, "use_liger_kernel", "true")
                .default("false")
                .when(&[Since(Version(4, 45)), Not(&WITHOUT_LIGER)])
                .note("needs the liger-kernel package", "需安装 liger-kernel"),
            set(For(OffloadPredictions), "eval_accumulation_steps", "1")
                .when(&[Not(&OutOf(Resource::Host))]),
            code(
                For(OffloadPredictions),
                "Trainer(..., preprocess_logits_for_metrics=lambda logits, _: logits.argmax(-1))",
            )
            .when(&[Not(&Shows(&["preprocess_logits_for_metrics="]))])
            .action("keep each prediction, not its logits", "只保留预测结果，不保留 logits"),
            set(For(OffloadPredictions), "prediction_loss_only", "true")
                .default("false")
                .action("evaluate the loss alone, with no metrics", "评估时只算损失，不算指标"),
            model_flag(switch(Key::Lora, "use_peft")).when(&[TAKES_MODEL]),
            model_flag(switch(Key::Quantized, "load_in_4bit"))
                .needs(&[("use_peft", "true")])
                .when(&[TAKES_MODEL]),
            model_flag(set(For(EfficientAttention), "attn_implementation", "sdpa")).when(&[
                TAKES_MODEL,
                Not(&Has(Clue::InFusedAttention)),
                Not(&NO_SDPA),
            ]),
            model_flag(set(For(EfficientAttention), "attn_implementation", "flash_attention_2"))
                .when(&[TAKES_MODEL, Device(Cuda), Not(&NO_SDPA)]),
            model_flag(word(Key::Dtype, "torch_dtype")).when(&[TAKES_MODEL, OLD_DTYPE]),
            model_flag(word(Key::Dtype, "dtype")).when(&[TAKES_MODEL, Not(&OLD_DTYPE)]),
            number(Key::EvalAccumulation, "eval_accumulation_steps").written(Python),
            sign(Key::MixedPrecision, On, "half precision backend"),
        ]);

/// One of TRL's model options, which are no part of the trainer and so are not inherited.
const fn model_flag(row: Row) -> Row {
    row.written(Flags)
        .note("if the script takes TRL's model flags", "前提是脚本接受 TRL 的模型参数")
}

const TAKES_MODEL: When = Shows(&["--model_name_or_path"]);
const OLD_DTYPE: When = Either(&[Not(&Since(Version(4, 56))), Shows(&["--torch_dtype"])]);

/// The trainer fills in only the keys that are present, and DeepSpeed insists on a batch size.
const OFFLOAD: &str = concat!(
    r#"{"train_micro_batch_size_per_gpu": "auto", "gradient_accumulation_steps": "auto", "#,
    r#""gradient_clipping": "auto", "bf16": {"enabled": "auto"}, "fp16": {"enabled": "auto"}, "#,
    r#""zero_optimization": {"stage": 2, "offload_optimizer": {"device": "cpu"}}}"#,
);

/// DeepSpeed runs the job already.
pub(super) const ZERO: When = Either(&[
    Under(&["deepspeed/"]),
    Shows(&["zero_optimization", "DeepSpeed info", "zero_stage", "ds_config", "zero2", "zero3"]),
]);
const FSDP_BY_LAUNCHER: When = Shows(&["use_fsdp", "distributed_type: FSDP"]);
const LIGHT_OPTIMIZER: When = Shows(&["adamw_8bit", "adamw_bnb_8bit", "adafactor"]);

/// Common models that Liger has no kernels for.
const WITHOUT_LIGER: When = Under(&[
    "models/bart/",
    "models/bert/",
    "models/bloom/",
    "models/gpt2/",
    "models/gpt_neox/",
    "models/mbart/",
    "models/mt5/",
    "models/opt/",
    "models/roberta/",
    "models/t5/",
    "models/whisper/",
    "models/xlm_roberta/",
]);

/// Most who tune a language model with PyTorch use it, unless frames show a loop of their own.
const TUNES_UNSEEN: When = Not(&Either(&[
    Not(&NamesModel),
    Not(&With(&super::pytorch::TOOL)),
    Traced,
    With(&super::lightning::TOOL),
    With(&super::unsloth::TOOL),
]));
