//! Measures the processes of a job.

use procfs::process::{self, Limit, LimitValue};

use super::counters::Counters;

/// A fork bomb is measured only this far.
const MAX_PROCESSES: usize = 4096;

#[derive(Clone, Debug)]
pub(super) struct Process {
    pub(super) pid: u32,
    pub(super) name: String,
    /// Without file cache, and with shared pages divided among their sharers.
    pub(super) resident: u64,
    /// Use and limit, where there is a limit.
    pub(super) address_space: Option<(u64, u64)>,
    pub(super) data: Option<(u64, u64)>,
    /// What a limit on data would count.
    pub(super) writable: u64,
}

/// The process `pid` and its descendants, without those that have ended.
pub(super) fn tree(pid: u32) -> Vec<Process> {
    let pids = pids(pid);
    pids.iter().filter_map(|&pid| measure(pid, pids.len() > 1)).collect()
}

/// The same by their ids, `pid` first.
pub(super) fn pids(pid: u32) -> Vec<u32> {
    // Not every kernel lists children, and then each process must be asked for its parent.
    match listed_children(pid) {
        Some(_) => family(pid, |parent| listed_children(parent).unwrap_or_default()),
        None => family(pid, children_by_parent()),
    }
}

fn family(pid: u32, children: impl Fn(u32) -> Vec<u32>) -> Vec<u32> {
    let (mut pids, mut next) = (vec![pid], 0);
    while let Some(&parent) = pids.get(next).filter(|_| pids.len() < MAX_PROCESSES) {
        pids.extend(children(parent));
        next += 1;
    }
    pids
}

fn listed_children(pid: u32) -> Option<Vec<u32>> {
    let threads = process::Process::new(pid.cast_signed()).ok()?.tasks().ok()?;
    let lists = threads.filter_map(|thread| thread.ok()?.children().ok());
    lists.reduce(|all, list| [all, list].concat())
}

fn children_by_parent() -> impl Fn(u32) -> Vec<u32> {
    let all = process::all_processes().into_iter().flatten();
    let stats: Vec<_> = all.filter_map(|process| process.ok()?.stat().ok()).collect();
    move |parent| {
        let children = stats.iter().filter(|stat| stat.ppid == parent.cast_signed());
        children.map(|stat| stat.pid.cast_unsigned()).collect()
    }
}

fn measure(pid: u32, may_share: bool) -> Option<Process> {
    let process = process::Process::new(pid.cast_signed()).ok()?;
    let status = Counters::read(format!("/proc/{pid}/status"));
    // Dividing shared pages walks the page tables, which a lone process can be spared.
    let divided = may_share.then(|| process.smaps_rollup().ok()).flatten().and_then(|rollup| {
        let map = rollup.memory_map_rollup.0.into_iter().next()?.extension.map;
        let own = map.get("Pss_Anon").map(|anon| anon + map.get("Pss_Shmem").unwrap_or(&0));
        own.or(map.get("Pss").copied())
    });
    let own = status.bytes("RssAnon:").map(|anon| anon + status.bytes("RssShmem:").unwrap_or(0));
    let limits = process.limits().ok();
    let gauge = |counter, limit: Option<Limit>| match limit?.soft_limit {
        LimitValue::Value(limit) => Some((status.bytes(counter)?, limit)),
        LimitValue::Unlimited => None,
    };
    Some(Process {
        pid,
        name: process.stat().ok()?.comm,
        resident: divided.or(own).or(status.bytes("VmRSS:"))?,
        address_space: gauge("VmSize:", limits.as_ref().map(|all| all.max_address_space)),
        writable: status.bytes("VmData:").unwrap_or(0),
        data: gauge("VmData:", limits.as_ref().map(|all| all.max_data_size)),
    })
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;

    /// Fills 64 MiB, forks, and waits under a name that is no text until its input ends.
    const JOB: &str = "
import os, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 32, -1))
open('/proc/self/comm', 'wb', 0).write(b'job\\xe8')
held = b'x' * (64 << 20)
if os.fork(): print(flush=True)
sys.stdin.read()";

    #[test]
    fn a_job_is_measured_with_its_worker_and_their_shared_pages_count_once() {
        let mut job = Command::new("python3");
        let mut job =
            job.args(["-c", JOB]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(job.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let (found, by_parent) = (tree(job.id()), family(job.id(), children_by_parent()));
        job.wait().unwrap();

        let [first, worker] = &found[..] else { panic!("{found:?}") };
        assert_eq!(by_parent, [first.pid, worker.pid]);
        assert!((64 << 20..128 << 20).contains(&(first.resident + worker.resident)));
        assert!(matches!(first.address_space, Some((used, 0x1_0000_0000)) if used > 64 << 20));
        assert_eq!((first.name.as_str(), first.data), ("job\u{fffd}", None));
    }
}
