use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("optuna", "Optuna", Layer::Library, &[Call("study.optimize")])
        .checked(&[Pip("optuna", "5.1.0")])
        .paths(&["optuna/study/"])
        .prints(&["A new study created in", "optuna.create_study("])
        .options(&[
            set(DropModel, "gc_after_trial", "true")
                .default("false")
                .action("free each trial's model before the next", "每次试验后释放它的模型"),
            lower(For(FewerWorkers), "n_jobs")
                .default("1")
                .when(&[Under(&["concurrent/futures/thread.py"])])
                .action("run fewer trials at once", "减少同时运行的试验数"),
        ]);
