//! What the probe's reading shows of the job's work.

use super::{Probe, trains_another};
use crate::parse::Record;
use crate::vocab::{Cite, Clue};

impl Probe {
    pub(super) fn clues(&self, is_under_training: bool) -> Vec<(Clue, Cite)> {
        let (model, pass) = (self.reading.first("model"), self.reading.first("pass"));
        let optimizer = self.reading.first("optimizer").filter(|_| !trains_another(&self.reading));
        let in_mode = |mode| model.filter(|model| model.is("mode", mode));
        // Transformers loads a model in eval mode, and many train it so.
        let may_train = optimizer.is_some() && self.reading.first("config").is_some();
        let only_runs =
            pass.and(in_mode("eval")).filter(|_| !may_train && !trains_another(&self.reading));
        let purpose = match is_under_training || optimizer.is_some() {
            true => Clue::NamesEvaluation,
            false => Clue::UnderInference,
        };
        let is_left_out =
            |model: &&Record| model.count("trainable") > Some(0) && trains_another(&self.reading);
        let with_graph = |has| pass.filter(|pass| pass.is("graph", has));
        let clues = [
            (Clue::UnderTraining, in_mode("train").and(optimizer)),
            (purpose, only_runs),
            (Clue::UnderNoGrad, in_mode("eval").and(with_graph("no"))),
            (Clue::PassHasGraph, with_graph("yes")),
            (Clue::UntrainedHasGradients, model.filter(is_left_out)),
        ];
        let found = clues.into_iter().filter_map(|(clue, record)| Some((clue, &record?.cite)));
        let kept = self.leak().map(|leak| {
            (if leak.is_scalar { Clue::KeepsLosses } else { Clue::KeepsOutputs }, &leak.cite)
        });
        found.chain(kept).map(|(clue, cite)| (clue, cite.clone())).collect()
    }
}
