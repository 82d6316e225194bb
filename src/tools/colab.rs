use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("colab", "Colab", Layer::Platform, &[Window])
    .checked(&[Git("googlecolab/colabtools", "3c07d77")])
    .paths(&["google/colab/"])
    .prints(&["google.colab", "Google Colab", "colab.research.google.com", "COLAB_RELEASE_TAG"])
    .options(&[larger_runtime(any(Key::JobMemory)), larger_runtime(For(MoreMemory))]);

const fn larger_runtime(change: Change) -> Row {
    code(change, "Runtime > Change runtime type")
        .action("choose a larger runtime, if your plan has one", "如果套餐支持，换用更大的运行时")
}
