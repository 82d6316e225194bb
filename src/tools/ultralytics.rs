use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("ultralytics", Layer::Application, Keywords)
    .paths(&["ultralytics/"])
    .prints(&["Ultralytics"])
    .traits(&[TurnsOffGradients])
    .turns_on(&[Key::MixedPrecision])
    .options(&[
        number(Key::Batch, "batch"),
        number(Key::Resolution, "imgsz").anywhere(),
        number(Key::Workers, "workers"),
        snippet(Fix::TrainFewerParams, "freeze=<N>"),
        snippet(Fix::StreamData, "cache=False"),
    ]);
