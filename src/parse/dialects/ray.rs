//! Ray's memory monitor and object store. Its `OutOfMemoryError` is about RAM.

use super::prelude::*;
use crate::parse::{Holder, token};
use crate::vocab::GIB;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Ray)
    .messages(&[
        monitor("killed due to the node running low on memory"),
        monitor("killed due to memory pressure (OOM)").refine(any_killed),
        monitor("of the memory on node {name} is used ({allocated:GiB} / {total})"),
        monitor("Memory on the node…was running was {allocated} / {total}…which exceeds"),
        Message::host("ObjectStoreFullError").kind(Kind::ObjectStore),
        Message::shm(
            "object store size ({requested:decimal}) exceeds /dev/shm size ({total:decimal})",
        )
        .phase(Phase::Init),
        Message::harmless("The process is killed by SIGKILL by OOM killer"),
        Message::harmless("was killed by the OOM killer due to high memory usage"),
    ])
    .boilerplate(&[
        ("Refer to the documentation on how to address the out of memory", "to zero"),
        ("There are some potential root causes", "unexpected errors"),
    ]);

/// In a container, what the monitor calls the node is the container's limit.
const fn monitor(template: &'static str) -> Message {
    Message::host(template)
        .clauses(&["was {allocated} / {total}", "was {allocated} used / {total}"])
        .kind(Kind::MemoryKill)
        .refine(read_top_users)
}

/// The summary is printed even when it counts no worker.
fn any_killed(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 1, "{scratch:B} Workers (tasks");
    failure.figures.take(Field::Scratch) != Some(0)
}

fn read_top_users(doc: &Doc, failure: &mut Failure) -> bool {
    let after = failure.span.end..failure.around(doc, 0, 30).end;
    let Some(header) = doc.find_in("COMMAND", after.clone()).next() else { return true };
    let user = |row: &str| {
        let mut cells = row.split_whitespace();
        let pid = cells.next()?.parse().ok()?;
        let bytes = token::number(cells.next()?).ok()?.1.times(GIB)?.bytes;
        Some(Holder { pid, bytes, name: cells.next().map(str::to_owned) })
    };
    failure.holders = doc.slice(header.end..after.end).lines().filter_map(user).collect();
    true
}
