use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("detectron2", Layer::Application, Form("", " ", ""))
    .paths(&["detectron2/"])
    .prints(&["IMS_PER_BATCH"])
    .traits(&[PrintsOtherNames])
    .options(&[
        number(Key::Batch, "SOLVER.IMS_PER_BATCH").anywhere(),
        number(Key::Resolution, "INPUT.MAX_SIZE_TRAIN"),
        number(Key::Workers, "DATALOADER.NUM_WORKERS"),
        turn_on(Key::MixedPrecision, "SOLVER.AMP.ENABLED True"),
    ]);
