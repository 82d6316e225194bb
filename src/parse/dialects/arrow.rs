use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Arrow).messages(&[
    Message::host("malloc of size {requested:B} failed"),
    Message::host("realloc of size {requested:B} failed"),
    Message::host("ArrowMemoryError").shared(),
]);
