//! OpenMMLab.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("mmengine", Layer::Library, Keywords)
    .paths(&["mmengine/", "mmcv/"])
    .prints(&["mmengine"])
    .options(&[
        number(Key::Batch, "train_dataloader.batch_size"),
        turn_on(Key::MixedPrecision, r#"optim_wrapper.type="AmpOptimWrapper""#),
        number(Key::Batch, "samples_per_gpu").written(Python).anywhere(),
    ]);
