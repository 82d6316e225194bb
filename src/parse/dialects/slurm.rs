//! Slurm.

use super::prelude::*;
use crate::ids::Status;
use crate::parse::token;
use crate::size::{KIB, MIB};

pub(super) const DIALECT: Dialect = Dialect::new(
    Framework::Slurm,
    &[
        job("oom-kill event"),
        job("oom_kill event"),
        job("exceeded memory limit ({allocated:B} > {limit:B})").refine(find_unit),
        job("exceeded virtual memory limit ({allocated:B} > {limit:B})").refine(find_unit),
        job("Exceeded job memory limit").refine(unless_touched),
        job("Exceeded step memory limit").refine(unless_touched),
        job(": Out Of Memory").beside(&["srun: error"]),
        job("OUT_OF_ME+").refine(read_sacct),
        job("OUT_OF_MEMORY")
            .beside(&["0:125", "State: OUT_OF", "JobState=", "MaxRSS", "exit code 0"])
            .shared()
            .refine(read_sacct),
        job("Reason=OutOfMemory"),
    ],
)
.context(&["Memory Utilized: {allocated}", "Memory Efficiency: {}% of {limit}"])
.boilerplate(&[("Some of your processes may have been killed", "handler")]);

const fn job(template: &'static str) -> Message {
    Message::host(template).kind(Kind::LimitKill)
}

/// No unit is printed: MiB from the node's daemon, KiB in old releases, and bytes since.
fn find_unit(doc: &Doc, failure: &mut Failure) -> bool {
    let limit = failure.figures.bytes(Field::Limit).unwrap_or(0);
    let unit = if failure.near(doc, 0, &["cancelling it"]) {
        MIB
    } else if !limit.is_multiple_of(MIB) || limit < 512 * MIB {
        KIB
    } else {
        1
    };
    for field in [Field::Allocated, Field::Limit] {
        let bytes = failure.figures.take(field).and_then(|count| count.checked_mul(unit));
        failure.figures.derive(field, bytes);
    }
    true
}

/// `sacct` right-aligns each figure under its heading. A job's row has the limit, a step's the use.
fn read_sacct(doc: &Doc, failure: &mut Failure) -> bool {
    for (heading, field) in [("ReqMem", Field::Limit), ("MaxRSS", Field::Allocated)] {
        let Some(span) = doc.find_in(heading, failure.around(doc, 8, 0)).last() else { continue };
        let column = span.end - doc.line_at(span.start).span.start;
        let rows = doc.slice(failure.around(doc, 0, 4)).lines();
        let cell = |row: &str| {
            token::size(row.get(..column)?.rsplit(' ').next()?.trim_end_matches('n')).ok()?.1
        };
        if let Some(size) = rows.filter_map(cell).max_by_key(|size| size.bytes) {
            failure.figures.set(field, size);
            failure.context.push(span.start..failure.around(doc, 0, 4).end);
        }
    }
    true
}

/// File cache alone can touch the limit "at some point".
fn unless_touched(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.near(doc, 0, &["at some point"]) {
        failure.status = Status::Suspected;
    }
    true
}
