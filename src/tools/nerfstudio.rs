use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("nerfstudio", "Nerfstudio", Layer::Application, &[Flags])
    .checked(&[Pip("nerfstudio", "1.1.5")])
    .package("nerfstudio")
    .paths(&["nerfstudio/scripts/", "nerfstudio/engine/", "nerfstudio/pipelines/"])
    .prints(&[
        "ns-train nerfacto",
        "ns-train splatfacto",
        "train_num_rays_per_batch",
        "Caching / undistorting",
    ])
    .commands(&["ns-train ", "ns-export "])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(&[
        lower(For(ReduceBatch), "num-rays-per-batch")
            .default("32768")
            .action(FEWER_RAYS.0, FEWER_RAYS.1)
            .when(&[EXPORTS, Not(&SPLATS)]),
        lower(For(ReduceBatch), "pipeline.model.eval-num-rays-per-chunk")
            .on("2048")
            .action(FEWER_RAYS.0, FEWER_RAYS.1)
            .when(&[TRAINS, Not(&SPLATS), Under(&["get_outputs_for_camera"])]),
        lower(For(ReduceBatch), "pipeline.datamanager.train-num-rays-per-batch")
            .on("1024")
            .action(FEWER_RAYS.0, FEWER_RAYS.1)
            .cost(Cost::ChangesResults)
            .when(&[TRAINS, Not(&SPLATS)]),
        refuse(any(Key::Batch), "splatting takes one image at a time", "高斯泼溅每次只用一张图")
            .when(&[SPLATS]),
        set(For(ReduceInput), "pipeline.datamanager.camera-res-scale-factor", "0.5")
            .default("1.0")
            .action("lower the resolution", "降低分辨率")
            .when(&[TRAINS]),
        set(For(CpuOffload), "pipeline.datamanager.cache-images", "cpu")
            .default("gpu")
            .action("keep the images in RAM", "把图像放在内存里")
            .when(&[TRAINS, SPLATS]),
        set(For(SmallerModel), "pipeline.model.densify-grad-thresh", "0.0016")
            .action("grow fewer Gaussians", "少生成一些高斯点")
            .when(&[TRAINS, SPLATS]),
    ]);

const FEWER_RAYS: (&str, &str) = ("take fewer rays at a time", "每次处理更少的光线");
const SPLATS: When = Shows(&["splatfacto", "gsplat", "Caching / undistorting"]);
const EXPORTS: When = Under(&["scripts/exporter.py"]);
const TRAINS: When =
    Not(&Either(&[EXPORTS, Under(&["scripts/render.py", "scripts/viewer/", "scripts/eval.py"])]));
