//! pyannote's pipeline for speaker diarization.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("pyannote", "pyannote", Layer::Library, &[Form("pipeline.", " = ", "")])
        .checked(&[Pip("pyannote-audio", "4.2.0")])
        .paths(&["pyannote/audio/pipelines/speaker_diarization.py"])
        .role(Role::Infers)
        .traits(&[TurnsOffGradients])
        .options(&[
            lower(For(ReduceBatch), "segmentation_batch_size")
                .on("4")
                .when(&[Under(&["|get_segmentations"])]),
            lower(For(ReduceBatch), "embedding_batch_size")
                .on("4")
                .when(&[Not(&Under(&["|get_segmentations"]))]),
            code(For(CpuOffload), r#"pipeline.to(torch.device("cpu"))"#)
                .written(Python)
                .action("run it on the CPU", "改在 CPU 上运行"),
        ]);
