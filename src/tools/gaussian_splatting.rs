use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("gaussian-splatting", "Gaussian Splatting", Layer::Application, &[Flags])
        .checked(&[Git("hbb1/2d-gaussian-splatting", "1920a23")])
        .paths(&["gaussian_renderer/__init__.py", "scene/gaussian_model.py", "scene/cameras.py"])
        .prints(&["Loading Training Cameras", "Number of points at initialisation"])
        .role(Role::Trains)
        .traits(&[TurnsOffGradients, KeepsNoLosses])
        .options(&[
            refuse(
                any(Key::Batch),
                "splatting takes one image at a time",
                "高斯泼溅每次只用一张图",
            ),
            set(For(CpuOffload), "data_device", "cpu")
                .default("cuda")
                .action("keep the images in RAM", "把图像放在内存里"),
            set(For(ReduceInput), "resolution", "4")
                .default("-1")
                .also(&["-r"])
                .action("take the images at a quarter of their width", "把图像缩小到四分之一宽度"),
            set(For(SmallerModel), "densify_grad_threshold", "0.0004")
                .default("0.0002")
                .action("grow fewer Gaussians", "少生成一些高斯点"),
        ]);
