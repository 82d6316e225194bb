use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("docling", "Docling", Layer::Library, &[Flags])
    .checked(&[Pip("docling-slim", "2.155.0")])
    .package("docling")
    .paths(&["docling/pipeline/", "docling/models/", "docling/document_converter.py"])
    .prints(&["docling.pipeline", "docling.document_converter", "PdfPipelineOptions("])
    .commands(&["docling "])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients])
    .options(&[
        number(Key::Batch, "page-batch-size").default("4").when(&[CLI, VLM]),
        number(Key::Batch, "DOCLING_PERF_PAGE_BATCH_SIZE")
            .default("4")
            .written(Variable)
            .when(&[VLM]),
        number(Key::Batch, "ocr_batch_size")
            .default("4")
            .written(PDF)
            .when(&[IN_CODE, Under(&["ocr_model"])]),
        number(Key::Batch, "table_batch_size")
            .default("4")
            .written(PDF)
            .when(&[IN_CODE, Under(&["table_structure"])]),
        number(Key::Batch, "layout_batch_size").default("4").written(PDF).when(&[IN_CODE]),
        set(For(StreamData), "queue_max_size", "8")
            .default("100")
            .written(PDF)
            .action("let fewer pages wait between its stages", "减少各阶段之间排队的页数")
            .when(&[IN_CODE]),
        set(For(CpuOffload), "device", "cpu")
            .action("run it on the CPU", "改在 CPU 上运行")
            .when(&[CLI]),
    ]);

const PDF: Syntax = Call("PdfPipelineOptions");
const CLI: When = Either(&[Under(&["docling/cli/"]), Shows(&["bin/docling", "docling.exe"])]);
const VLM: When = Under(&["vlm_pipeline.py"]);
const IN_CODE: When = Not(&Either(&[CLI, VLM]));
