use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Slurm, Layer::Platform, &[Shell])
    .checked(&[Debian("slurm-client", "22.05.8-4+deb12u3")])
    .prints(&["slurm", "SBATCH", "srun:"])
    .options(&[
        // A job that gives two of these three is refused.
        word(Key::JobMemory, "--mem-per-cpu")
            .anywhere()
            .written(DIRECTIVE)
            .when(&[Shows(&["mem-per-cpu"])]),
        word(Key::JobMemory, "--mem-per-gpu")
            .anywhere()
            .written(DIRECTIVE)
            .when(&[Shows(&["mem-per-gpu"])]),
        word(Key::JobMemory, "--mem").anywhere().written(DIRECTIVE).when(&[Shows(&["mem="])]),
        word(Key::JobMemory, "--mem").written(DIRECTIVE).besides(
            "in place of any --mem-per-cpu or --mem-per-gpu",
            "如有 --mem-per-cpu 或 --mem-per-gpu，需去掉",
        ),
    ]);

const DIRECTIVE: Syntax = Form("#SBATCH ", "=", "G");
