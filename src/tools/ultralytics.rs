use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("ultralytics", "Ultralytics", Layer::Application, &[Keywords, Overrides("")])
        .checked(&[
            Pip("ultralytics", "8.4.190"),
            Pip("ultralytics", "8.0.200"),
            Pip("ultralytics", "8.0.57"),
        ])
        .package("ultralytics")
        // YOLOv5 prints the company's name too, and borrows this package's utilities.
        .paths(&[
            "ultralytics/nn/",
            "ultralytics/engine/",
            "ultralytics/models/",
            "ultralytics/data/",
            "ultralytics/yolo/",
            "ultralytics/utils/loss.py",
            "ultralytics/utils/tal.py",
            "ultralytics/utils/ops.py",
        ])
        .prints(&[
            "Ultralytics 8.",
            "from ultralytics import",
            "engine/trainer:",
            "close_mosaic",
            "YOLOv8",
            "YOLO11",
            "YOLOv11",
            "YOLO26",
        ])
        .commands(&["yolo "])
        .traits(&[TurnsOffGradients, KeepsNoLosses, DerivesAccumulation])
        .turns_on(&[Key::MixedPrecision])
        .options(&[
            number(Key::Batch, "batch").default("16").when(&[Not(&PREDICTS)]),
            number(Key::Batch, "batch"),
            number(Key::Resolution, "imgsz").default("640").anywhere(),
            number(Key::Workers, "workers").default("8"),
            switch(Key::MixedPrecision, "amp").default("true").when(&[Not(&PREDICTS)]),
            set(any(Key::Dtype), "quantize", "16").when(&[PREDICTS, Shows(&["quantize="])]),
            set(any(Key::Dtype), "half", "true").when(&[PREDICTS, Not(&Shows(&["quantize="]))]),
            set(For(TrainFewerParams), "freeze", "10")
                .action("freeze the first layers", "冻结前几层"),
            stream(For(StreamData)),
            stream(For(ReleaseReferences)),
            stream(For(OffloadPredictions)),
            set(For(StreamData), "cache", "false").default("false"),
        ]);

const PREDICTS: When = Either(&[
    Job(Role::Infers),
    Under(&["engine/predictor.py"]),
    Shows(&["results will accumulate in RAM"]),
]);

const fn stream(change: Change) -> Row {
    // Its warning about this names the option, so the log cannot say whether it is set.
    code(change, "for result in model.predict(source, stream=True):")
        .action("take the results one at a time", "逐个取出结果，不要全部保留")
        .when(&[PREDICTS])
}
