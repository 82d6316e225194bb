//! The sampling scripts of the first Stable Diffusion.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("compvis-stable-diffusion", "Stable Diffusion", Layer::Application, &[Flags])
        .checked(&[Git("CompVis/stable-diffusion", "21f890f")])
        .paths(&["scripts/txt2img.py|main", "scripts/img2img.py|main"])
        .prints(&["python scripts/txt2img.py", "python scripts/img2img.py"])
        .role(Role::Infers)
        .traits(&[HasCommonTitle, TurnsOffGradients, Diffuses])
        .options(&[
            number(Key::Batch, "n_samples").default("2").when(&[FROM_IMAGE]),
            number(Key::Batch, "n_samples").default("3").when(&[Not(&FROM_IMAGE)]),
            code(For(ReduceInput), "--H 384 --W 384")
                .action("lower the resolution", "降低分辨率")
                .when(&[
                    Not(&FROM_IMAGE),
                    Not(&Shows(&["--H 384", "--H 320", "--H 256", "--H 128"])),
                ]),
            set(For(SmallerDtype), "precision", "autocast").default("autocast"),
        ]);

const FROM_IMAGE: When = Shows(&["scripts/img2img.py", "--init-img"]);
