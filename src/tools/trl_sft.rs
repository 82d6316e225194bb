//! TRL's supervised trainer.

use super::When;
use super::prelude::*;
use super::trl::{BASE, CHECKPOINTS, CHUNKS_ITSELF, NEW_WORDS, OFFLOAD_ACTIVATIONS, SYNTAXES};

pub(super) const TOOL: Tool = Tool::new("trl.SFTTrainer", "TRL", Layer::Library, SYNTAXES)
    .goes_in("SFTConfig")
    .checked(&[Pip("trl", "1.20.0"), Pip("trl", "1.4.0"), Pip("trl", "0.15.2")])
    .package("trl")
    .new_words(NEW_WORDS)
    .paths(&["trl/trainer/sft_trainer", "trl/scripts/sft", "UnslothSFTTrainer"])
    .prints(&["SFTTrainer", "SFTConfig", "trl sft"])
    .commands(&["trl sft "])
    .built_on(BASE)
    .role(Role::Trains)
    .traits(&[HasCommonTitle])
    .options(&[
        // Cutting a sequence would cut its image tokens.
        number(Key::SeqLen, "max_length")
            .default("1024")
            .when(&[Not(&OLD_LENGTH), Not(&Has(Clue::UnderVision))]),
        number(Key::SeqLen, "max_seq_length")
            .default("1024")
            .when(&[OLD_LENGTH, Not(&Has(Clue::UnderVision))]),
        CHUNKS_ITSELF.when(&[SurelySince(Version(1, 7))]),
        set(ChunkLoss, "loss_type", "chunked_nll")
            .when(&[SurelySince(Version(1, 4)), Not(&Since(Version(1, 7)))]),
        set(ChunkLoss, "use_liger", "true")
            .default("false")
            .when(&[Since(Version(0, 11)), Not(&Since(Version(0, 16)))])
            .note("needs the liger-kernel package", "需安装 liger-kernel"),
        OFFLOAD_ACTIVATIONS.when(&[CHECKPOINTS, Since(Version(0, 18))]),
    ]);

/// The older name is the only one before 0.16, and is gone from 0.20.
const OLD_LENGTH: When = Either(&[
    Not(&Since(Version(0, 16))),
    Not(&Either(&[SurelySince(Version(0, 20)), Not(&Shows(&["max_seq_length"]))])),
]);
