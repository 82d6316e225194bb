//! ESMFold, from fair-esm or from Transformers.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("esmfold", "ESMFold", Layer::Library, &[Python])
    .checked(&[Pip("fair-esm", "2.0.0"), Pip("transformers", "5.27.1")])
    .paths(&["esm/esmfold/", "modeling_esmfold.py"])
    .prints(&["esmfold_v1", "EsmForProteinFolding"])
    .options(&[
        code(For(EfficientAttention), CHUNK)
            .when(WHOLE)
            .action("compute the trunk's attention in chunks", "分块计算主干的注意力")
            .cost(Cost::Slower),
        code(ChunkAnything, CHUNK)
            .when(WHOLE)
            .action("compute the trunk's attention in chunks", "分块计算主干的注意力"),
    ]);

const CHUNK: &str = "model.trunk.set_chunk_size(64)";
const WHOLE: &[When] = &[Not(&Shows(&["set_chunk_size("]))];
