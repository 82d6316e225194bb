//! joblib, and scikit-learn through it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("joblib", Layer::Library, Keywords)
    .paths(&["joblib/"])
    .prints(&["TerminatedWorkerError", "n_jobs="])
    .traits(&[NeedsAWorker])
    .options(&[number(Key::Workers, "n_jobs").anywhere()]);
