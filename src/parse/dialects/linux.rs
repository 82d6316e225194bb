//! The Linux OOM killer, and the daemons that kill before it does.

use super::prelude::*;
use crate::parse::{Holder, template};
use crate::read::Span;
use crate::vocab::{GIB, KIB};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Linux)
    .messages(&[
        kernel("Killed process {scratch:B}")
            .clauses(&["({name}", "anon-rss:{allocated}"])
            .reach(200),
        kernel("Kill process {} (…or sacrifice child"),
        kernel("invoked oom-killer"),
        kernel("oom-kill:constraint="),
        kernel("Memory cgroup out of memory"),
        kernel("killed as a result of limit of"),
        kernel("memory: usage {scratch}, limit {limit}, failcnt").refine(at_the_limit),
        daemon("due to memory pressure for"),
        daemon("due to memory used ({allocated:B}) / total ({total:B})"),
        daemon("systemd-oomd killed"),
        daemon("killed by the OOM killer."),
        daemon("Failed with result 'oom-kill'"),
        daemon("sending SIGTERM to process…VmRSS {allocated}"),
        daemon("sending SIGKILL to process…VmRSS {allocated}"),
        Message::harmless("oom_reaper: reaped process"),
        Message::harmless("page allocation failure"),
        Message::harmless("__vm_enough_memory"),
    ])
    .context(&["mem avail: {free:MiB} of {total}"]);

/// A report with a long task table runs to this many lines.
const REPORT_LINES: usize = 600;

/// The kernel prints "no limit" as a figure far above this.
const LARGEST_LIMIT: u64 = GIB << 20;

const PAGE: u64 = 4 * KIB;

const fn kernel(template: &'static str) -> Message {
    daemon(template).refine(read_report)
}

const fn daemon(template: &'static str) -> Message {
    Message::host(template).kind(Kind::MachineKill)
}

/// The line is also printed for cgroups that are not full.
fn at_the_limit(doc: &Doc, failure: &mut Failure) -> bool {
    let usage = failure.figures.take(Field::Scratch);
    let is_full = usage
        .zip(failure.figures.bytes(Field::Limit))
        .is_some_and(|(usage, limit)| usage >= limit - limit / 100);
    is_full && read_report(doc, failure)
}

fn read_report(doc: &Doc, failure: &mut Failure) -> bool {
    let report = report_of(doc, failure);
    let mut context = Vec::new();
    let mut read = |template: &str, within: Span| {
        let (span, found) = template::find(doc, template, within).next()?;
        context.push(span);
        Some(found)
    };
    let in_cgroup = ["CONSTRAINT_MEMCG", "Memory cgroup", "as a result of limit", "memory: usage"];
    if doc.find_any(&in_cgroup, report.clone()).is_some() {
        failure.kind = Kind::LimitKill;
        let limit = read("memory: usage {}, limit {limit}", report.clone())
            .and_then(|found| found.bytes(Field::Limit));
        failure.figures.derive(Field::Limit, limit.filter(|&limit| limit < LARGEST_LIMIT));
    }
    // A report is mostly numbers, so it is quicker to find the words than to try each of them.
    let mut pages = |words: &str| {
        let place = doc.find_in(words, report.clone()).next()?;
        read(&format!("{{scratch:B}} {words}"), doc.around(place.start, 1, 0))?
            .bytes(Field::Scratch)
    };
    if let Some(ram) = pages("pages RAM") {
        let usable = ram.saturating_sub(pages("pages reserved").unwrap_or(0));
        failure.figures.derive(Field::Total, usable.checked_mul(PAGE));
    }
    failure.context.extend(context);
    failure.holders = task_table(doc.slice(report));
    true
}

/// From the line that opens the kernel's report to the one that names the victim.
fn report_of(doc: &Doc, failure: &Failure) -> Span {
    let region = failure.around(doc, REPORT_LINES, REPORT_LINES);
    let previous_victim =
        doc.find_in("Killed process", region.start..failure.around(doc, 0, 0).start).last();
    let start = previous_victim.map_or(region.start, |victim| victim.end);
    let victim = doc.find_in("Killed process", failure.span.start..region.end).next();
    start..victim.map_or(region.end, |victim| victim.end)
}

/// The columns vary between kernels, so the header says where `rss` is.
fn task_table(report: &str) -> Vec<Holder> {
    let mut rows = report.lines().skip_while(|line| !line.contains("total_vm"));
    let Some((_, header)) = rows.next().and_then(|line| line.rsplit_once(']')) else {
        return Vec::new();
    };
    let columns: Vec<&str> = header.split_whitespace().collect();
    let task = |row: &str| {
        let (pid, cells) = row.split_once(']')?;
        let cells: Vec<&str> = cells.split_whitespace().collect();
        let pages: u64 =
            cells.get(columns.iter().position(|&name| name == "rss")?)?.parse().ok()?;
        Some(Holder {
            pid: pid.rsplit(['[', ' ']).next()?.parse().ok()?,
            bytes: pages.checked_mul(PAGE)?,
            name: Some(cells.get(columns.len() - 1..)?.join(" ")),
        })
    };
    rows.filter_map(task).collect()
}
