//! TRL's trainer on pairs of preferred and rejected answers.

use super::prelude::*;
use super::trl::{BASE, CHECKPOINTS, LIGER_LOSS, NEW_WORDS, OFFLOAD_ACTIVATIONS, SYNTAXES};

pub(super) const TOOL: Tool = Tool::new("trl.DPOTrainer", "TRL", Layer::Library, SYNTAXES)
    .goes_in("DPOConfig")
    .checked(&[Pip("trl", "1.20.0"), Pip("trl", "0.24.0")])
    .package("trl")
    .new_words(NEW_WORDS)
    .paths(&["trl/trainer/dpo_trainer", "trl/scripts/dpo", "UnslothDPOTrainer"])
    .prints(&["DPOTrainer", "DPOConfig", "trl dpo", "precompute_ref_log_probs"])
    .commands(&["trl dpo "])
    .built_on(BASE)
    .role(Role::Trains)
    .traits(&[HasCommonTitle, HoldsReference, PairsSamples])
    .options(&[
        number(Key::SeqLen, "max_length").default("1024").when(&[Not(&Has(Clue::UnderVision))]),
        // With adapters there is no second model to drop.
        set(For(CpuOffload), "precompute_ref_log_probs", "true")
            .default("false")
            .when(&[
                Not(&Uses(Key::Lora)),
                Not(&Uses(Key::Sharded)),
                Not(&super::trainer::ZERO),
                Not(&Has(Clue::UnderVision)),
            ])
            .action(
                "score the data first, and keep no reference model",
                "先算好参考分数，不保留参考模型",
            )
            .note("pass no ref_model", "不要传入 ref_model")
            .cost(Cost::Free),
        LIGER_LOSS.when(&[Since(Version(0, 19)), Not(&Since(Version(0, 25)))]),
        set(ChunkLoss, "use_logits_to_keep", "true")
            .default("false")
            .when(&[Since(Version(0, 15)), Not(&Since(Version(0, 28)))])
            .action("compute no logits for the prompt", "不为提示词计算 logits"),
        OFFLOAD_ACTIVATIONS.when(&[CHECKPOINTS, SurelySince(Version(0, 29))]),
    ]);
