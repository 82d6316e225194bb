use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Xgboost).messages(&[
    Message::cuda("Memory allocation error on worker").clauses(&[
        "Free memory: {free:B}",
        "Requested memory: {requested:B}",
        "Reserved by the pool: {reserved:B}",
        "Used by the pool: {allocated:B}",
    ]),
    Message::cuda("out of memory").beside(&["XGBoostError", "device_helpers.cuh"]).shared(),
    Message::host("bad_malloc: Failed to allocate {requested}"),
]);
