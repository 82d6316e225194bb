//! OpenMMLab's toolboxes: on MMEngine, or on the runner of MMCV 1 that came before it.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("mmengine", "OpenMMLab", Layer::Library, &[Overrides("--cfg-options")])
        .checked(&[
            Pip("mmengine", "0.10.7"),
            Pip("mmdet", "3.3.0"),
            Pip("mmsegmentation", "1.2.2"),
            Pip("mmdet", "2.28.2"),
            Pip("mmcv", "1.7.2"),
        ])
        .paths(&["mmengine/", "mmcv/", "mmdet/", "mmseg/"])
        .prints(&[
            "mmengine",
            "mmdet",
            "mmsegmentation",
            "mmseg - INFO",
            "OpenMMLab",
            "optim_wrapper",
        ])
        .options(&[
            number(Key::Batch, "data.samples_per_gpu").when(&[MMCV]).anywhere(),
            number(Key::Workers, "data.workers_per_gpu").when(&[MMCV]),
            set(on(Key::MixedPrecision), "fp16.loss_scale", "dynamic")
                .when(&[MMCV, Not(&Shows(&["loss_scale"]))]),
            // With fp16, the toolbox builds a hook of its own, which takes neither option.
            number(Key::Accumulation, "optimizer_config.cumulative_iters")
                .default("1")
                .needs(&[("optimizer_config.type", "GradientCumulativeOptimizerHook")])
                .when(&[MMCV, Not(&Shows(&["loss_scale"]))]),
            number(Key::Batch, "train_dataloader.batch_size").when(&[Not(&MMCV), Not(&TESTS)]),
            number(Key::Batch, "test_dataloader.batch_size")
                .when(&[Not(&MMCV), Under(&["runner.py|test"])]),
            number(Key::EvalBatch, "val_dataloader.batch_size").when(&[Not(&MMCV)]),
            number(Key::Accumulation, "optim_wrapper.accumulative_counts")
                .default("1")
                .when(&[Not(&MMCV)]),
            number(Key::Workers, "train_dataloader.num_workers").when(&[Not(&MMCV)]),
            switch(Key::MixedPrecision, "amp").written(Flags).when(&[Not(&MMCV), Not(&TESTS)]),
            switch(Key::Checkpointing, "model.backbone.with_cp")
                .default("false")
                .note("ResNet and Swin backbones take it", "ResNet 和 Swin 骨干网络支持"),
            set(For(CpuOffload), "gpu_assign_thr", "100")
                .default("-1")
                .written(Keywords)
                .goes_in("MaxIoUAssigner")
                .action(
                    "match the boxes of crowded images on the CPU",
                    "标注框很多的图像改在 CPU 上分配",
                )
                .when(&[Under(&["max_iou_assigner", "bbox_overlaps"]), Not(&TESTS)]),
            code(
                ChunkAnything,
                "test_cfg=dict(mode='slide', crop_size=(512, 512), stride=(341, 341))",
            )
            .action("predict in a sliding window", "用滑动窗口预测")
            .when(&[Under(&["whole_inference"])]),
            sign(Key::MixedPrecision, On, "AmpOptimWrapper"),
        ]);

const MMCV: When = Either(&[
    Under(&["mmcv/runner/", "mmcv/parallel/", "mmdet/core/", "/apis/train.py"]),
    Shows(&["samples_per_gpu", "workers_per_gpu", "mmcv-full", "mmdet - INFO", "mmseg - INFO"]),
]);
const TESTS: When = Either(&[In(Phase::Eval), Under(&["|val_step", "|test_step"])]);
