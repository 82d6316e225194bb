//! joblib, and scikit-learn through it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("joblib", "joblib", Layer::Library, &[Keywords])
    .checked(&[Pip("joblib", "1.6.0")])
    .paths(&["joblib/"])
    .prints(&["TerminatedWorkerError", "n_jobs="])
    .traits(&[NeedsAWorker])
    .options(&[
        number(Key::Workers, "n_jobs").anywhere(),
        set(For(RaiseShm), "JOBLIB_TEMP_FOLDER", "/tmp")
            .written(Variable)
            .when(&[Under(&["joblib/"])])
            .action(
                "share arrays through a disk instead of /dev/shm",
                "改用磁盘而不是 /dev/shm 共享数组",
            )
            .cost(Cost::Slower),
    ]);
