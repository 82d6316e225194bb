//! MindSpore. Its messages do not say what kind of device failed.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::MindSpore).messages(&[
    Message::device("memory isn't enough and alloc failed")
        .clauses(&["alloc size: {requested:B}", "kernel name: {operator}", "node name: {operator}"])
        .refine(complete),
    Message::device("TotalUsedMemStatistics : {allocated:B}")
        .clauses(&["alloc size : {requested:B}", "total mem size : {limit:B}"])
        .beside(&["is more than total mem size"]),
]);

fn complete(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 1, "Device(id:{index:B})");
    if let Some(scope) = failure.figures.operator.take() {
        failure.figures.operator = scope.rsplit('/').next().map(str::to_owned);
    }
    true
}
