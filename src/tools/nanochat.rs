//! nanochat's training scripts.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("nanochat", "nanochat", Layer::Application, &[JoinedFlags])
    .checked(&[Git("karpathy/nanochat", "92d63d4")])
    .paths(&["nanochat/scripts/base_train.py", "nanochat/scripts/chat_sft.py"])
    .prints(&["-m scripts.chat_sft", "Tokens / micro-batch / rank:"])
    .role(Role::Trains)
    .traits(&[DerivesAccumulation, ReadsText, TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "device-batch-size").default("32"),
        number(Key::SeqLen, "max-seq-len").default("2048"),
        lower(For(SmallerModel), "depth").default("20").when(&[Not(&Shows(&["chat_sft"]))]),
    ]);
