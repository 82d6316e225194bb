use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Lsf, Layer::Platform, Shell)
    .options(&[code(Key::JobMemory, r#"#BSUB -M {}G -R "rusage[mem={}G]""#)]);
