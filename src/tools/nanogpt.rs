//! nanoGPT's training script, which its users also edit.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("nanogpt", "nanoGPT", Layer::Library, &[JoinedFlags, Form("", " = ", "")])
        .checked(&[Git("karpathy/nanoGPT", "3adf61e")])
        .paths(&["nanoGPT/train.py"])
        .prints(&[
            "tokens per iteration will be:",
            "config/train_gpt2.py",
            "config/train_shakespeare_char.py",
            "config/finetune_shakespeare.py",
        ])
        .role(Role::Trains)
        .traits(&[ReadsText, TurnsOffGradients, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "batch_size").default("12"),
            number(Key::Accumulation, "gradient_accumulation_steps").default("40"),
            number(Key::SeqLen, "block_size").default("1024"),
            set(For(SmallerModel), "init_from", "gpt2").when(&[PRETRAINED]),
            lower(For(SmallerModel), "n_layer").default("12").when(&[Not(&PRETRAINED)]),
        ]);

const PRETRAINED: When = Shows(&["Initializing from OpenAI GPT-2 weights"]);
