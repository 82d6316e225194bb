use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Lsf, Layer::Platform, &[Shell])
    .checked(&[Git("IBMSpectrumComputing/lsf-integrations", "261ccb8")])
    .prints(&["#BSUB", "TERM_MEMLIMIT"])
    .options(&[code(any(Key::JobMemory), r#"#BSUB -M {}G -R "rusage[mem={}G]""#)]);
