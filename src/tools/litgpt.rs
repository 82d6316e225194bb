use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("litgpt", "LitGPT", Layer::Application, &[Flags, Yaml])
    .checked(&[Pip("litgpt", "0.5.13")])
    .package("litgpt")
    .paths(&["litgpt/__main__.py", "litgpt/finetune/", "litgpt/pretrain.py"])
    .prints(&["litgpt finetune", "litgpt pretrain", "--train.micro_batch_size"])
    .commands(&["litgpt "])
    .traits(&[DerivesAccumulation, ReadsText, TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "train.micro_batch_size").when(&[TRAINS]),
        number(Key::SeqLen, "train.max_seq_length").on("512").when(&[TRAINS]),
        set(Set(Key::Dtype, Word("bfloat16")), "precision", "bf16-true"),
        set(on(Key::Quantized), "quantize", "bnb.nf4")
            .needs(&[("precision", "bf16-true")])
            .when(&[Not(&ALL_WEIGHTS), Not(&ManyDevices)])
            .note("needs bitsandbytes", "需要安装 bitsandbytes"),
        raise(For(ShardModel), "devices").when(&[TRAINS, Not(&Shows(&["bnb."]))]),
        code(on(Key::Lora), "litgpt finetune_lora")
            .when(&[FULL])
            .note("in place of finetune_full", "替换 finetune_full"),
    ]);

const TRAINS: When = Either(&[
    Under(&["litgpt/finetune/", "litgpt/pretrain.py"]),
    Shows(&["litgpt finetune", "litgpt pretrain", "micro_batch_size"]),
]);
const FULL: When = Either(&[Under(&["finetune/full.py"]), Shows(&["finetune_full"])]);
const ALL_WEIGHTS: When = Either(&[FULL, Under(&["pretrain.py"]), Shows(&["litgpt pretrain"])]);
