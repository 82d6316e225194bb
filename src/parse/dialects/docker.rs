//! `docker inspect`.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Docker).messages(&[
    container("OOMKilled\": true"),
    container("OOMKilled: true"),
    container("OOMKilled=true"),
    Message::harmless("OOMKilled\": false"),
    Message::harmless("OOMKilled: false"),
    Message::harmless("OOMKilled=false"),
]);

const fn container(template: &'static str) -> Message {
    Message::host(template)
        .kind(Kind::LimitKill)
        .clauses(&["\"Memory\": {limit:B}"])
        .reach(8000)
        .refine(find_limit)
}

/// A limit of 0 is none, so it was the machine that ran out.
fn find_limit(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 100, "\"Memory\": {limit:B}");
    if failure.figures.bytes(Field::Limit) == Some(0) {
        failure.figures.take(Field::Limit);
        failure.kind = Kind::MachineKill;
    }
    true
}
