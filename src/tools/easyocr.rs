use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("easyocr", "EasyOCR", Layer::Library, &[Call("reader.readtext")])
        .checked(&[Pip("easyocr", "1.7.2")])
        .package("easyocr")
        .paths(&["easyocr/easyocr.py", "easyocr/detection.py", "easyocr/recognition.py"])
        .prints(&["easyocr.Reader("])
        .role(Role::Infers)
        .traits(&[TurnsOffGradients])
        .options(&[
            number(Key::Resolution, "canvas_size").default("2560"),
            number(Key::Batch, "batch_size").default("1"),
            number(Key::Workers, "workers").default("0"),
            set(For(CpuOffload), "gpu", "false")
                .default("true")
                .written(Call("easyocr.Reader"))
                .action("run it on the CPU", "改在 CPU 上运行"),
        ]);
