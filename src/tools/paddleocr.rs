use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("paddleocr", "PaddleOCR", Layer::Application, &[Keywords, ValuedFlags])
        .checked(&[Pip("paddleocr", "3.7.0"), Pip("paddlex", "3.7.2"), Pip("paddleocr", "2.10.0")])
        .package("paddleocr")
        .paths(&["paddleocr/", "ppocr/", "tools/infer/predict_"])
        .prints(&[
            "PaddleOCR",
            "ppocr",
            "det_limit_side_len",
            "rec_batch_num",
            "batch_size_per_card",
        ])
        .commands(&["paddleocr "])
        .new_words(&[
            ("paddleocr/_pipelines/", Version(3, 0)),
            ("text_det_limit_side_len", Version(3, 0)),
            ("use_textline_orientation", Version(3, 0)),
        ])
        .built_on(&[&super::paddle::TOOL])
        .traits(&[TurnsOffGradients, KeepsNoLosses])
        .called(&["PP-OCRv"])
        .options(&[
            // The training scripts.
            code(For(ReduceInput), "- DetResizeForTest: {limit_side_len: 960, limit_type: max}")
                .goes_in("Eval.dataset.transforms")
                .action("cap the size of the images that are evaluated", "限制评估图像的尺寸")
                .when(&[TRAINS, EVALUATES, Not(&Shows(&["limit_type: max", "RecResizeImg"]))]),
            number(Key::Batch, "Train.sampler.first_bs").written(OPTIONS).when(&[
                TRAINS,
                Not(&EVALUATES),
                Shows(&["first_bs", "MultiScaleSampler"]),
            ]),
            number(Key::Batch, "Train.loader.batch_size_per_card")
                .written(OPTIONS)
                .when(&[TRAINS, Not(&EVALUATES)]),
            number(Key::EvalBatch, "Eval.loader.batch_size_per_card")
                .written(OPTIONS)
                .when(&[TRAINS]),
            number(Key::Workers, "Train.loader.num_workers").written(OPTIONS).when(&[TRAINS]),
            switch(Key::MixedPrecision, "Global.use_amp")
                .default("false")
                .written(OPTIONS)
                .when(&[TRAINS]),
            set(For(RaiseShm), "Train.loader.use_shared_memory", "false")
                .written(OPTIONS)
                .action("load without shared memory", "加载数据时不使用共享内存")
                .when(&[TRAINS]),
            // Version 3 limits the shorter side unless told otherwise, and so shrinks nothing.
            set(For(ReduceInput), "text_det_limit_side_len", "960")
                .needs(&[("text_det_limit_type", "max")])
                .action("cap the longer side of the image", "限制图像的长边")
                .when(&[Not(&TRAINS), V3]),
            number(Key::Batch, "text_recognition_batch_size")
                .default("6")
                .when(&[Not(&TRAINS), V3]),
            set(For(SmallerModel), "text_detection_model_name", "PP-OCRv5_mobile_det")
                .when(&[Not(&TRAINS), V3]),
            // Version 3 still takes these names.
            number(Key::Resolution, "det_limit_side_len")
                .default("960")
                .needs(&[("det_limit_type", "max")])
                .when(&[Not(&TRAINS), Not(&V3)]),
            number(Key::Batch, "rec_batch_num").default("6").when(&[Not(&TRAINS), Not(&V3)]),
        ]);

const OPTIONS: Syntax = Overrides("-o");
const V3: When = SurelySince(Version(3, 0));
const TRAINS: When = Either(&[
    Job(Role::Trains),
    Under(&["tools/program.py", "tools/train.py", "tools/eval.py"]),
    Shows(&["batch_size_per_card", "train with paddle", "eval model:"]),
]);
const EVALUATES: When = Either(&[In(Phase::Eval), Under(&["program.py|eval"])]);
