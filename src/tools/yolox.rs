use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("yolox", "YOLOX", Layer::Application, &[Flags])
    .checked(&[Git("Megvii-BaseDetection/YOLOX", "6ddff48")])
    .paths(&["yolox/core/", "yolox/evaluators/"])
    .prints(&["yolox.core.trainer", "yolox.core.launch"])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "batch-size").also(&["-b"]).default("64"),
        switch(Key::Fp16, "fp16").default("false"),
        number(Key::Resolution, "tsize").when(&[EVALUATES]),
        set(For(ReduceInput), "self.multiscale_range", "0")
            .default("5")
            .written(IN_EXP)
            .goes_in("Exp.__init__")
            .action("train at one size, with no random enlarging", "固定训练尺寸，不再随机放大")
            .when(&[Not(&EVALUATES)]),
        number(Key::Workers, "self.data_num_workers")
            .default("4")
            .written(IN_EXP)
            .goes_in("Exp.__init__"),
        remove(For(AdjustReservation), "occupy")
            .also(&["-o"])
            .action("do not take the device's memory in advance", "不要预先占用显存"),
        set(For(StreamData), "cache", "disk")
            .action("cache the images on disk, not in RAM", "把图像缓存到硬盘而不是内存")
            .when(&[Shows(&["--cache", "cache='ram'"])]),
    ]);

const IN_EXP: Syntax = Form("", " = ", "");
const EVALUATES: When = Under(&["tools/eval.py"]);
