use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("kaggle", "Kaggle", Layer::Platform, &[Window])
    .checked(&[Git("Kaggle/docker-python", "78aaa43")])
    .paths(&["/kaggle/working/", "/kaggle/input/"])
    .prints(&["kaggle/working", "kaggle/input", "KAGGLE_KERNEL_RUN_TYPE"]);
