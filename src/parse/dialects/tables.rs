//! Dask, Spark, the JVM and DuckDB, none of which has a framework id of its own.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Unknown).messages(&[
    Message::host("% memory budget. Restarting").kind(Kind::LimitKill).refine(find_worker_limit),
    Message::host("Container killed by YARN for exceeding")
        .clauses(&["limits. {allocated} of {limit}"])
        .kind(Kind::LimitKill),
    Message::host("Unable to acquire {requested} of memory, got"),
    Message::host("serialized results of…({requested}) is bigger than")
        .clauses(&["maxResultSize ({limit})"])
        .kind(Kind::CapExceeded),
    Message::host("Native memory allocation…failed to {name} {requested}"),
    Message::host("Could not reserve enough space for").beside(&["object heap"]),
    duckdb("failed to allocate data of size {requested}"),
    duckdb("could not allocate block of size {requested}"),
    duckdb("failed to pin block of size {requested}"),
]);

const fn duckdb(template: &'static str) -> Message {
    Message::host(template).clauses(&["({allocated}/{limit} used"]).beside(&["Out of Memory Error"])
}

fn find_worker_limit(doc: &Doc, failure: &mut Failure) -> bool {
    failure.read_before(doc, 40, "Worker memory limit: {limit}");
    true
}
