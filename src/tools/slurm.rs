use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Slurm, Layer::Platform, Shell)
    .prints(&["slurm", "SBATCH", "srun:"])
    .options(&[word(Key::JobMemory, "--mem").anywhere().written(Form("#SBATCH ", "=", "G"))]);
