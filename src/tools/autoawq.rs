//! AutoAWQ while it quantizes. Its layers also run under other tools.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("autoawq", "AutoAWQ", Layer::Library, &[Call("model.quantize")])
        .checked(&[Pip("autoawq", "0.2.7.post3")])
        .paths(&["awq/quantize/quantizer.py"])
        .prints(&["n_parallel_calib_samples", "max_calib_seq_len"])
        .role(Role::Infers)
        .traits(&[ReadsText, TurnsOffGradients])
        .options(&[
            lower(For(ReduceBatch), "n_parallel_calib_samples")
                .on("8")
                .action("calibrate on fewer samples at a time", "每次校准少用一些样本"),
            lower(For(ReduceInput), "max_calib_samples")
                .default("128")
                .action("calibrate on fewer samples", "减少校准样本数"),
            lower(ChunkAnything, "max_chunk_memory")
                .default("1073741824")
                .when(&[Under(&["|_compute_loss"])]),
        ]);
