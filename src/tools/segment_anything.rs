//! The predictors of SAM and SAM 2. Scripts that train these models do not call them.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("segment-anything", "Segment Anything", Layer::Library, &[Keywords])
        .checked(&[
            Git("facebookresearch/sam2", "2b90b9f"),
            Git("facebookresearch/segment-anything", "dca509f"),
        ])
        .paths(&[
            "segment_anything/automatic_mask_generator.py",
            "segment_anything/predictor.py",
            "sam2/automatic_mask_generator.py",
            "sam2/sam2_video_predictor.py",
        ])
        .prints(&[
            "SamAutomaticMaskGenerator(",
            "SAM2AutomaticMaskGenerator(",
            "frame loading (JPEG)",
        ])
        .role(Role::Infers)
        .traits(&[TurnsOffGradients])
        .called(&["SAM2"])
        .options(&[
            POINTS.written(Call("SAM2AutomaticMaskGenerator")).when(&[PROMPTS, SAM_2]),
            POINTS.written(Call("SamAutomaticMaskGenerator")).when(&[PROMPTS, Not(&SAM_2)]),
            set(For(CpuOffload), "offload_video_to_cpu", "true")
                .written(INIT_STATE)
                .action("keep the video's frames in RAM", "把视频帧放在内存里")
                .when(&[VIDEO]),
            set(For(CpuOffload), "offload_state_to_cpu", "true")
                .written(INIT_STATE)
                .action("keep each frame's results in RAM", "把每帧的结果放在内存里")
                .when(&[VIDEO]),
            code(For(SmallerModel), r#"sam_model_registry["vit_b"](checkpoint=path)"#)
                .note("with that model's checkpoint", "需要对应的权重文件")
                .when(&[Not(&SAM_2), Not(&Shows(&["vit_b"]))]),
            refuse(any(Key::Batch), "it encodes one image at a time", "它每次只编码一张图")
                .when(&[Under(&["|set_image|"])]),
        ]);

const POINTS: Row = number(Key::Batch, "points_per_batch").default("64");
const INIT_STATE: Syntax = Call("predictor.init_state");
const SAM_2: When = Either(&[Under(&["sam2/"]), Shows(&["SAM2AutomaticMaskGenerator"]), VIDEO]);
const VIDEO: When = Either(&[Under(&["sam2_video_predictor"]), Shows(&["frame loading (JPEG)"])]);
/// The image's encoder runs before any point is used.
const PROMPTS: When = Not(&Either(&[VIDEO, Under(&["|set_image|", "predictor.py|predict|"])]));
