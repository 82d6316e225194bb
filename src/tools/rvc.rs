//! Retrieval-based Voice Conversion.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("rvc", "RVC", Layer::Application, &[Window])
    .checked(&[Git(REPOSITORY, "4338f12")])
    .paths(&["Retrieval-based-Voice-Conversion"])
    .prints(&["Retrieval-based-Voice-Conversion"])
    .called(&["RVC WebUI"])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "Batch size per GPU").goes_in("Train").when(&[Not(&CONVERTS)]),
        lower(For(FewerWorkers), "Number of CPU processes")
            .goes_in("Train")
            .when(&[Not(&CONVERTS)]),
        code(For(ReduceInput), "x_pad, x_query, x_center, x_max = 1, 5, 30, 32")
            .written(Python)
            .goes_in("configs/config.py")
            .when(&[CONVERTS])
            .action("convert shorter pieces of the audio", "每次转换更短的音频片段")
            .note("before device_config returns", "写在 device_config 返回之前"),
    ]);

const REPOSITORY: &str = "RVC-Project/Retrieval-based-Voice-Conversion-WebUI";
const CONVERTS: When = Under(&["/vc/"]);
