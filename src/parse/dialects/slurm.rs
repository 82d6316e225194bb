use super::prelude::*;
use crate::parse::token;
use crate::vocab::{KIB, MIB, Status};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Slurm)
    .messages(&[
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
    ])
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

/// `sacct` prints the memory that was asked for in `G` or `M`, and each step's peak in `K`.
fn read_sacct(doc: &Doc, failure: &mut Failure) -> bool {
    let rows = failure.around(doc, 0, 4);
    for (heading, units, field) in
        [("ReqMem", &['G', 'M'][..], Field::Limit), ("MaxRSS", &['K'], Field::Allocated)]
    {
        let cells =
            doc.slice(rows.clone()).split([' ', '\n', '|']).map(|cell| cell.trim_end_matches('n'));
        let size =
            cells.filter(|cell| cell.ends_with(units)).find_map(|cell| token::size(cell).ok()?.1);
        if let Some(size) = size.filter(|_| failure.rests_on(doc, 8, &[heading])) {
            failure.figures.set(field, size);
            failure.context.push(rows.clone());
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
