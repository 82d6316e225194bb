use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("paddledetection", "PaddleDetection", Layer::Application, &[Overrides("-o"), Yaml])
        .checked(&[Git("PaddlePaddle/PaddleDetection", "666f597")])
        .package("paddledet")
        .paths(&["ppdet/", "PaddleDetection/"])
        .prints(&["PaddleDetection", "ppdet", "TrainReader:", "TrainReader.batch_size"])
        .built_on(&[&super::paddle::TOOL])
        .traits(&[TurnsOffGradients, KeepsNoLosses])
        .options(&[
            number(Key::Batch, "TrainReader.batch_size")
                .note("scale LearningRate.base_lr with it", "LearningRate.base_lr 要同比缩小")
                .when(&[Not(&EVALUATES), Not(&PREDICTS)]),
            number(Key::Batch, "TestReader.batch_size").when(&[PREDICTS]),
            number(Key::EvalBatch, "EvalReader.batch_size"),
            number(Key::Workers, "worker_num"),
            switch(Key::MixedPrecision, "amp").written(Flags).when(&[Not(&PREDICTS)]),
            // It is inside a list, which `-o` cannot reach.
            lower(For(ReduceInput), "target_size")
                .written(Form("", ": ", ""))
                .note("in the reader's resizing step", "在 Reader 的缩放步骤里"),
            set(For(RaiseShm), "TrainReader.use_shared_memory", "false")
                .action("load without shared memory", "加载数据时不使用共享内存"),
            set(ChunkAnything, "slice_infer", "true")
                .written(Flags)
                .action("detect in slices of the image", "把图像切片后再检测")
                .note("needs sahi", "需要安装 sahi")
                .when(&[PREDICTS]),
        ]);

const EVALUATES: When = Either(&[In(Phase::Eval), Under(&["_eval_with_loader"])]);
const PREDICTS: When = Under(&["tools/infer.py"]);
