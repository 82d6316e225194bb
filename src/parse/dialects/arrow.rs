//! Apache Arrow.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::new(
    Framework::Arrow,
    &[
        Message::host("malloc of size {requested:B} failed"),
        Message::host("realloc of size {requested:B} failed"),
        Message::host("ArrowMemoryError").shared(),
    ],
);
