use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("yolov5", "YOLOv5", Layer::Application, &[Flags])
    .checked(&[Git("ultralytics/yolov5", "5081342")])
    .paths(&["yolov5/", "yolov5-master/", "models/yolo.py|_forward_once"])
    .prints(&["YOLOv5", "hyp.scratch-low"])
    .traits(&[TurnsOffGradients, KeepsNoLosses, DerivesAccumulation])
    .options(&[
        refuse(
            any(Key::Batch),
            "detect.py takes one image at a time",
            "detect.py 每次只处理一张图",
        )
        .when(&[Under(&["detect.py|"])]),
        number(Key::Batch, "batch-size").also(&["batch"]).default("16").when(&[Not(&INFERS)]),
        number(Key::Batch, "batch-size"),
        number(Key::Resolution, "imgsz").also(&["img", "img-size"]).default("640"),
        remove(For(ReduceInput), "multi-scale").when(&[Not(&Shows(&["multi_scale=False"]))]),
        number(Key::Workers, "workers").default("8"),
        set(any(Key::Dtype), "half", "true").when(&[INFERS]),
        set(For(TrainFewerParams), "freeze", "10").action("freeze the backbone", "冻结骨干网络"),
        remove(For(StreamData), "cache")
            .action("read the images from disk as they are needed", "不缓存图像，按需从硬盘读取")
            .when(&[Not(&Shows(&["cache=None", "cache=disk", "cache disk"]))]),
    ]);

/// Training runs `val.py` too.
const INFERS: When = Either(&[Job(Role::Infers), Under(&["detect.py|", "val.py|main"])]);
