//! The Linux OOM killer, and the daemons that kill before it does.

use super::prelude::*;
use crate::parse::{Holder, template};
use crate::read::Span;
use crate::vocab::{GIB, KIB};

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Linux)
    .messages(&[
        kernel("Killed process {scratch:B}")
            .clauses(&["({name}", "anon-rss:{allocated}", "shmem-rss:{other}"])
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
        unit("killed by the OOM killer."),
        unit("OOM killer killed some processes in this unit"),
        unit("Failed with result 'oom-kill'"),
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

/// The kernel counts in pages, which are larger on some ARM machines.
const PAGE_SIZES: [u64; 3] = [4 * KIB, 16 * KIB, 64 * KIB];

const fn kernel(template: &'static str) -> Message {
    daemon(template).refine(read_report)
}

const fn daemon(template: &'static str) -> Message {
    Message::host(template).kind(Kind::MachineKill)
}

/// systemd says the same whether the unit met its own `MemoryMax` or the machine ran out.
const fn unit(template: &'static str) -> Message {
    Message::host(template).kind(Kind::MemoryKill)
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
    let tasks = task_table(doc.slice(report.clone()));
    let (page, shown_at) = page_size(doc, &report, &tasks).unwrap_or((PAGE_SIZES[0], Vec::new()));
    failure.context.extend(shown_at.into_iter().filter(|_| page != PAGE_SIZES[0]));
    let resident = failure.figures.sum(Field::Allocated, Field::Other);
    failure.figures.derive(Field::Allocated, resident);
    failure.figures.take(Field::Other);
    if let Some(policy) =
        doc.find_any(&["CONSTRAINT_CPUSET", "CONSTRAINT_MEMORY_POLICY"], report.clone())
    {
        failure.context.push(policy);
        failure.kind = Kind::NumaKill;
    }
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
    if failure.kind != Kind::NumaKill
        && let Some(ram) = pages("pages RAM")
    {
        let usable = ram.saturating_sub(pages("pages reserved").unwrap_or(0));
        failure.figures.derive(Field::Total, usable.checked_mul(page));
    }
    failure.context.extend(context);
    failure.holders = tasks
        .into_iter()
        .map(|task| Holder { bytes: task.bytes.saturating_mul(page), ..task })
        .collect();
    true
}

/// By the victim, whose row counts pages and whose last line bytes, or else by the smallest free
/// block. With it come the places that show it.
fn page_size(doc: &Doc, report: &Span, tasks: &[Holder]) -> Option<(u64, Vec<Span>)> {
    let by_victim = || {
        let form = "Killed process {scratch:B}…anon-rss:{allocated}, file-rss:{other}";
        let (_, victim) = template::find(doc, form, report.clone()).next()?;
        let row = tasks.iter().find(|task| Some(task.pid) == victim.bytes(Field::Scratch))?;
        let each = victim.sum(Field::Allocated, Field::Other)?.checked_div(row.bytes)?;
        let size = PAGE_SIZES.into_iter().find(|size| each.abs_diff(*size) < size / 4)?;
        let places = ["total_vm", &format!("{}]", row.pid)]
            .map(|words| doc.find_in(words, report.clone()).next());
        Some((size, places.into_iter().flatten().collect()))
    };
    let by_free_list = || {
        let (span, block) = ["DMA: {}*{scratch}", "DMA32: {}*{scratch}", "Normal: {}*{scratch}"]
            .iter()
            .find_map(|list| template::find(doc, list, report.clone()).next())?;
        Some((block.bytes(Field::Scratch).filter(|size| PAGE_SIZES.contains(size))?, vec![span]))
    };
    by_victim().or_else(by_free_list)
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

/// Sizes are left in pages. The columns vary between kernels, so the header says where `rss` is.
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
            bytes: pages,
            name: Some(cells.get(columns.len() - 1..)?.join(" ")),
        })
    };
    rows.filter_map(task).collect()
}
