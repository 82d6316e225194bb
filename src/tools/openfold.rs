//! OpenFold's script for inference.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("openfold", "OpenFold", Layer::Application, &[Flags])
    .checked(&[Git("aqlaboratory/openfold", "ce0029e")])
    .paths(&["run_pretrained_openfold.py"])
    .prints(&["run_pretrained_openfold.py"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        set(ChunkAnything, LONG, "true")
            .default("false")
            .action("use its settings for long sequences", "启用长序列设置"),
        set(For(EfficientAttention), "use_deepspeed_evoformer_attention", "true")
            .default("false")
            .when(&[Not(&Shows(&[LONG]))])
            .note("needs DeepSpeed and CUTLASS", "需要 DeepSpeed 和 CUTLASS"),
    ]);

const LONG: &str = "long_sequence_inference";
