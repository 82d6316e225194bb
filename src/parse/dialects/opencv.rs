use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::OpenCv).messages(&[
    Message::host("(-4:Insufficient memory)").clauses(&["Failed to allocate {requested}"]),
    Message::host("OpenCV Error: Insufficient memory").clauses(&["Failed to allocate {requested}"]),
    Message::host("error: (-4) Failed to allocate {requested}"),
    Message::cuda("(-217:Gpu API call) out of memory"),
]);
