use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::OneFlow).messages(&[
    Message::cuda("CUDA out of memory. Tried to allocate {requested}").refine(unless_pytorch),
    Message::host("CPU can't allocate memory. Tried to allocate {requested}"),
    Message::device("Out of memory when allocate size : {requested:B}")
        .clauses(&["BinAllocator is : {reserved:B}"]),
]);

/// The message opens as PyTorch's does, but PyTorch prints `MiB` and goes on to the capacity.
fn unless_pytorch(doc: &Doc, failure: &mut Failure) -> bool {
    !doc.slice(failure.span.clone()).ends_with("iB")
        && !failure.near(doc, 2, &["capacity", "capacty"])
        && failure.rests_on(doc, 60, &["oneflow"])
}
