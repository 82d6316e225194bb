use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new(
    "detectron2",
    "Detectron2",
    Layer::Application,
    &[Form("", " ", ""), Yaml, Form("cfg.", " = ", "")],
)
.checked(&[Git("facebookresearch/detectron2", "02b5c4e")])
.package("detectron2")
.paths(&["detectron2/"])
.prints(&["IMS_PER_BATCH", "detectron2", "d2.engine", "d2.utils.events", "d2.evaluation"])
.traits(&[PrintsOtherNames])
.options(&[
    // Configurations that are written in Python have other names.
    number(Key::Batch, "dataloader.train.total_batch_size").written(Overrides("")).when(&[LAZY]),
    number(Key::Workers, "dataloader.train.num_workers").written(Overrides("")).when(&[LAZY]),
    code(on(Key::MixedPrecision), "train.amp.enabled=True").when(&[LAZY]),
    refuse(any(Key::Batch), "it tests one image at a time", "测试时每次只处理一张图")
        .when(&[TESTS]),
    number(Key::Batch, "SOLVER.IMS_PER_BATCH")
        .note(
            "for all devices together; scale SOLVER.BASE_LR with it",
            "这是所有卡的总数；SOLVER.BASE_LR 要同比缩小",
        )
        .anywhere(),
    lower(For(ReduceInput), "INPUT.MAX_SIZE_TEST").default("1333").when(&[TESTS, Not(&LAZY)]),
    number(Key::Resolution, "INPUT.MAX_SIZE_TRAIN")
        .default("1333")
        .when(&[Not(&TESTS), Not(&LAZY)]),
    number(Key::Workers, "DATALOADER.NUM_WORKERS").default("4"),
    // Its parser takes Python's literals only.
    set(on(Key::MixedPrecision), "SOLVER.AMP.ENABLED", "True").when(&[Not(&TESTS)]),
    lower(For(ReduceBatch), "MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE")
        .default("512")
        .action("sample fewer regions from each image", "减少每张图采样的候选区域")
        .cost(Cost::ChangesResults)
        .when(&[Under(&["roi_heads/"]), Not(&TESTS), Not(&LAZY)]),
    lower(ChunkAnything, "TEST.DETECTIONS_PER_IMAGE")
        .default("100")
        .action(
            "keep fewer detections, each of which has a full-size mask",
            "少保留一些检测结果；每个都带一张原图大小的掩码",
        )
        .cost(Cost::ChangesResults)
        .when(&[Under(&["paste_mask"]), Not(&LAZY)]),
    set(For(TrainFewerParams), "MODEL.BACKBONE.FREEZE_AT", "5")
        .default("2")
        .action("freeze the whole ResNet backbone", "冻结整个 ResNet 骨干网络")
        .when(&[Under(&["backbone/resnet.py"]), Not(&LAZY)]),
]);

const LAZY: When = Shows(&["lazyconfig_train_net", "LazyConfig"]);
const TESTS: When =
    Either(&[In(Phase::Eval), Job(Role::Infers), Under(&["inference_on_dataset", "|inference|"])]);
