//! What TRL's trainers share.

use super::datasets::MAPPING;
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("trl", "TRL", Layer::Library, SYNTAXES)
    .checked(&[Pip("trl", "1.20.0"), Pip("trl", "0.24.0"), Pip("transformers", "5.27.1")])
    .package("trl")
    .new_words(NEW_WORDS)
    .paths(&["/trl/"])
    .prints(&["from trl import", "TrlParser", "KTOTrainer", "ORPOTrainer", "RLOOTrainer"])
    .commands(&["trl kto ", "trl reward ", "trl rloo "])
    .built_on(&[&super::trainer::TOOL])
    .traits(&[MostlyTrains, RunsEngine])
    .traits_when(&[
        (Checkpoints, CHECKPOINTS_BY_DEFAULT),
        (
            Checkpoints,
            Not(&Either(&[Not(&Is(Kind::Foreseen)), Not(&Since(Version(0, 22))), CHECKPOINTS_OFF])),
        ),
        (LoadsIn32Bits, OWN_COMMAND),
        (ChunksLoss, SurelySince(Version(1, 15))),
    ])
    .options(&[
        number(Key::SeqLen, "max_length").default("1024").when(&[Either(&[
            Under(&["kto_trainer", "orpo_trainer", "cpo_trainer", "reward_trainer"]),
            Shows(&["KTOTrainer", "ORPOTrainer", "CPOTrainer", "RewardTrainer"]),
        ])]),
        number(Key::SeqLen, "max_completion_length")
            .when(&[Under(&["rloo_trainer"]), Since(Version(0, 22))]),
        number(Key::Workers, "dataset_num_proc").when(&[MAPPING]),
        refuse(on(Key::Checkpointing), "TRL has it on by default", "TRL 默认已开启")
            .when(&[CHECKPOINTS_BY_DEFAULT]),
        switch(Key::Checkpointing, "gradient_checkpointing")
            .when(&[
                Since(Version(0, 22)),
                Not(&SurelySince(Version(0, 22))),
                Not(&CHECKPOINTS_OFF),
            ])
            .note("on by default from TRL 0.22", "TRL 0.22 起默认开启"),
        refuse(on(Key::Bf16), "TRL has it on by default", "TRL 默认已开启").when(MIXES_BY_DEFAULT),
        refuse(on(Key::Fp16), "TRL has bf16 on by default", "TRL 默认已开启 bf16")
            .when(MIXES_BY_DEFAULT),
        CHUNKS_ITSELF.when(&[SurelySince(Version(1, 15))]),
        // Its own commands surely take the model options, and a flag overrides their file.
        switch(Key::Lora, "use_peft").written(Flags).when(&[OWN_COMMAND]),
        switch(Key::Quantized, "load_in_4bit").needs(ADAPTERS).written(Flags).when(&[OWN_COMMAND]),
        in_recipe(switch(Key::Lora, "use_peft")).when(&[RECIPE]),
        in_recipe(switch(Key::Quantized, "load_in_4bit")).needs(ADAPTERS).when(&[RECIPE]),
        in_recipe(set(For(EfficientAttention), "attn_implementation", "sdpa"))
            .when(&[RECIPE, Has(Clue::InScores)]),
    ]);

pub(super) const SYNTAXES: &[Syntax] = &[Keywords, Flags, Yaml];
pub(super) const BASE: &[&Tool] = &[&TOOL, &super::trainer::TOOL];
pub(super) const NEW_WORDS: &[(&str, Version)] = &[
    ("Use the Hub kernels instead", Version(1, 15)),
    ("trl/generation/vllm_generation.py", Version(0, 28)),
    ("vllm_enable_sleep_mode", Version(0, 23)),
    ("_get_per_token_logps_and_entropies", Version(0, 20)),
];

pub(super) const CHUNKS_ITSELF: Row =
    refuse(ChunkLoss, "TRL computes the loss in chunks already", "TRL 已经分块计算损失");
pub(super) const LIGER_LOSS: Row = set(ChunkLoss, "use_liger_loss", "true")
    .default("false")
    .note("needs the liger-kernel package", "需安装 liger-kernel");
pub(super) const OFFLOAD_ACTIVATIONS: Row =
    set(OffloadActivations, "activation_offloading", "true")
        .default("false")
        .action("keep the saved activations in RAM", "把保存的激活值放到内存");
pub(super) const CHECKPOINTS: When = Either(&[Uses(Key::Checkpointing), CHECKPOINTS_BY_DEFAULT]);

const CHECKPOINTS_BY_DEFAULT: When =
    Not(&Either(&[Not(&SurelySince(Version(0, 22))), CHECKPOINTS_OFF]));
const CHECKPOINTS_OFF: When = Shows(&[
    "_checkpointing=False",
    "_checkpointing False",
    "_checkpointing: false",
    "no_gradient_checkpointing",
]);
const MIXES_BY_DEFAULT: &[When] =
    &[SurelySince(Version(0, 19)), Not(&Shows(&["bf16=False", "bf16 False", "bf16: false"]))];

const ADAPTERS: &[(&str, &str)] = &[("use_peft", "true")];
const OWN_COMMAND: When =
    Either(&[Under(&["trl/scripts/"]), Shows(&["trl sft --", "trl dpo --", "trl grpo --"])]);
const RECIPE: When = Shows(&["model_name_or_path:"]);

const fn in_recipe(row: Row) -> Row {
    row.written(Yaml)
        .note("if the script takes TRL's model options", "前提是脚本接受 TRL 的模型参数")
}
