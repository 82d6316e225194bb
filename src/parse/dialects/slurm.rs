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

/// The memory that was asked for, and the highest peak among the job's steps.
fn read_sacct(doc: &Doc, failure: &mut Failure) -> bool {
    let rows = failure.around(doc, 0, 4);
    for (heading, units, field) in
        [("ReqMem", &['G', 'M'][..], Field::Limit), ("MaxRSS", &['K', 'M'], Field::Allocated)]
    {
        let Some(found) = doc.find_in(heading, failure.around(doc, 8, 0)).last() else { continue };
        let header = doc.line_at(found.start).span.start..found.end;
        let size = |cell: &str| token::size(cell.trim_end_matches('n')).ok()?.1;
        let columns = doc.slice(doc.around(found.start, 0, 0)).split_whitespace().count();
        let in_column = doc
            .slice(rows.clone())
            .lines()
            .filter_map(|row| size(cell_under(doc.slice(header.clone()), columns, row)?));
        // A paste may have lost its columns, and then the usual units tell the figures apart.
        let by_unit = || {
            let cells = doc.slice(rows.clone()).split([' ', '\n', '|']);
            let mut sizes =
                cells.filter(|cell| cell.trim_end_matches('n').ends_with(units)).filter_map(size);
            sizes.find(|&size| {
                Some(size) != failure.figures.get(Field::Limit) || field == Field::Limit
            })
        };
        if let Some(size) = in_column.max_by_key(|size| size.bytes).or_else(by_unit) {
            failure.figures.set(field, size);
            failure.context.extend([found, rows.clone()]);
        }
    }
    true
}

/// Cells are parted by bars, or stand under the end of their heading. `header` ends with the heading.
fn cell_under<'a>(header: &str, columns: usize, row: &'a str) -> Option<&'a str> {
    if header.contains('|') {
        return row.split('|').nth(header.matches('|').count());
    }
    if row.split_whitespace().count() == columns {
        return row.split_whitespace().nth(header.split_whitespace().count() - 1);
    }
    // Rows that were aligned by hand may be a column or two off.
    let inside = header.len().saturating_sub(3);
    let start = row.get(..inside)?.rfind(' ').map_or(0, |space| space + 1);
    row[start..].split(' ').next()
}

/// File cache alone can touch the limit "at some point".
fn unless_touched(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.near(doc, 0, &["at some point"]) {
        failure.status = Status::Suspected;
    }
    true
}
