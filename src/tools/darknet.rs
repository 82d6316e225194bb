use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("darknet", "Darknet", Layer::Application, &[Form("", "=", "")])
        .checked(&[Git("AlexeyAB/darknet", "59596d7")])
        .goes_in("*.cfg")
        .prints(&[
            "Try to set subdivisions=64",
            "dark_cuda.c",
            "darknet detector",
            "darknet.exe detector",
        ])
        .commands(&["darknet "])
        .traits(&[TurnsOffGradients, KeepsNoLosses, DerivesAccumulation])
        .options(&[
            set(For(ReduceBatch), "subdivisions", "64")
                .action("split each batch into more parts", "把每个 batch 分成更多份")
                .note("no more than batch", "不能大于 batch"),
            set(For(ReduceInput), "random", "0")
                .action("train at one size, with no random enlarging", "固定训练尺寸，不再随机放大")
                .note("in the last [yolo] section", "在最后一个 [yolo] 段里")
                .when(&[Shows(&["Resizing, random_coef"])]),
            number(Key::Resolution, "width")
                .note("and height, in multiples of 32", "height 同理，须为 32 的倍数"),
        ]);
