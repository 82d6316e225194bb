//! Text Generation Inference, which has no framework id of its own.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Unknown).messages(&[
    warm_up("Not enough memory to handle {wanted:B}").kind(Kind::WarmUp),
    warm_up("Not enough memory to handle `max_total_tokens={wanted:B}").kind(Kind::ContextTooLong),
]);

const fn warm_up(template: &'static str) -> Message {
    Message::cuda(template).phase(Phase::Init).wrapper()
}
