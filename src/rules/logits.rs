//! The batch × sequence × vocabulary tensor at the loss.

use super::prelude::*;
use crate::incident::Tensor;

pub(super) fn check(incident: &Incident, case: &mut Case<'_>) {
    if !incident.in_model_memory() || incident.phase == Some(Phase::Load) {
        return;
    }
    let weight = if incident.request_is_large() { Sign } else { Faint };
    case.support_if_sized(&[Tensor::Logits], weight);
    case.support_if(
        Clue::InLogits,
        weight,
        tr!(
            "it failed on the logits, which have a column for every word of the vocabulary",
            "失败发生在 logits 上，词表中每个词都占一列"
        ),
    );
}
