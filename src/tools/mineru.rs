use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("mineru", "MinerU", Layer::Application, &[Variable])
    .checked(&[Pip("mineru", "4.0.12"), Pip("mineru", "2.7.6")])
    .package("mineru")
    .paths(&["mineru/backend/", "mineru/cli/", "mineru/model/"])
    .prints(&["mineru.backend.", "mineru.cli.", "MINERU_VIRTUAL_VRAM_SIZE"])
    .commands(&["mineru "])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        // Under 6 GB it takes its smallest batches.
        set(For(ReduceBatch), "MINERU_VIRTUAL_VRAM_SIZE", "5")
            .action("have it size its batches for a smaller card", "让它按更小的显存来确定 batch")
            .when(&[PIPELINE, Not(&Shows(&["Batch Ratio: 1."]))]),
        set(For(ReduceBatch), "MINERU_HYBRID_BATCH_RATIO", "1")
            .when(&[Shows(&["hybrid batch ratio"])]),
        lower(For(StreamData), "MINERU_MIN_BATCH_INFERENCE_SIZE")
            .default("384")
            .action(FEWER_PAGES.0, FEWER_PAGES.1)
            .when(&[PIPELINE, Not(&SurelySince(Version(3, 0)))]),
        lower(For(StreamData), "MINERU_PROCESSING_WINDOW_SIZE")
            .default("64")
            .action(FEWER_PAGES.0, FEWER_PAGES.1)
            .when(&[Since(Version(4, 0))]),
        set(For(CpuOffload), "MINERU_DEVICE_MODE", "cpu")
            .action("run it on the CPU", "改在 CPU 上运行"),
    ]);

const PIPELINE: When = Shows(&["pipeline_analyze"]);
const FEWER_PAGES: (&str, &str) = ("hold fewer pages at a time", "每次处理更少的页");
