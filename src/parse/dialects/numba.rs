use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Numba).messages(&[
    Message::cuda("Call to {name} results in CUDA_ERROR_OUT_OF_MEMORY").refine(by_call),
    Message::on_chip("Call to {name} results in CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES").suspected(),
    Message::host("Allocation failed (probably too large)"),
]);

fn by_call(_: &Doc, failure: &mut Failure) -> bool {
    if failure.figures.name.as_deref().is_some_and(|call| call.contains("Ctx")) {
        failure.kind = Kind::DriverCall;
        failure.phase = Some(Phase::Init);
    }
    true
}
