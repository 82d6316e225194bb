//! PBS and Torque.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Pbs, Layer::Platform, &[Shell])
    .checked(&[Git("openpbs/openpbs", "cd7ab5e")])
    .prints(&["#PBS", "PBS_JOBID", "PBS_O_WORKDIR"])
    .options(&[
        code(any(Key::JobMemory), "#PBS -l vmem={}gb")
            .when(&[Shows(&["job killed: vmem"]), Not(&SELECTS)]),
        code(any(Key::JobMemory), "#PBS -l select=1:vmem={}gb")
            .when(&[Shows(&["job killed: vmem"])])
            .note("keep the rest of your select line", "select 行的其余部分保持不变"),
        // The older form of request cannot be mixed with a select line.
        code(any(Key::JobMemory), "#PBS -l mem={}gb")
            .when(&[Shows(&["-l mem=", "-l nodes=", "mem job total"]), Not(&SELECTS)]),
        code(any(Key::JobMemory), "#PBS -l select=1:mem={}gb")
            .note("keep the rest of your select line", "select 行的其余部分保持不变"),
    ]);

const SELECTS: When = Shows(&["select="]);
