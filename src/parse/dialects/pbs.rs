//! PBS and Torque.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Pbs).messages(&[
    job("job killed: mem {allocated:B} exceeded limit {limit:B}"),
    job("job killed: vmem {allocated:B} exceeded limit {limit:B}"),
    job("job killed: mem job total {allocated:B} exceeded limit {limit:B}"),
    job("Cgroup memory limit exceeded"),
    job("Cgroup memsw limit exceeded"),
]);

const fn job(template: &'static str) -> Message {
    Message::host(template).kind(Kind::LimitKill)
}
