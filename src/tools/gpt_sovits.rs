use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("gpt-sovits", "GPT-SoVITS", Layer::Application, &[Window])
    .checked(&[Git("RVC-Boss/GPT-SoVITS", "48b1a01")])
    .paths(&["GPT_SoVITS/"])
    .prints(&["GPT_SoVITS/s1_train.py", "GPT_SoVITS/s2_train", "GPT_SoVITS/inference_webui"])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .options(&[
        number(Key::Batch, "Batch size per GPU").goes_in("1B-Fine-Tuning").when(&[Not(&SPEAKS)]),
        number(Key::Batch, "Batch Size").default("20").when(&[Shows(&["inference_webui_fast"])]),
        set(For(ReduceInput), "How to slice the sentence", "Slice by every punct")
            .when(&[SPEAKS])
            .action("speak shorter pieces of the text", "把文本切成更短的片段"),
    ]);

const SPEAKS: When =
    Either(&[Under(&["inference_webui", "TTS_infer_pack/"]), Shows(&["inference_webui"])]);
