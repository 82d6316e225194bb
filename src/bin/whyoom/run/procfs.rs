//! Reads processes and the machine's memory from `/proc`. The root is a parameter, for tests.

use std::fs;
use std::path::Path;

/// A fork bomb is measured only this far.
const MAX_PROCESSES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Process {
    pub(super) pid: u32,
    pub(super) name: String,
    /// Without file cache, and with shared pages divided among their sharers.
    pub(super) resident: u64,
    /// Use and limit, where there is a limit.
    pub(super) address_space: Option<(u64, u64)>,
    pub(super) data: Option<(u64, u64)>,
}

/// The first number after `name` on the line that starts with it.
pub(super) fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

fn kib(text: &str, name: &str) -> Option<u64> {
    field(text, name)?.checked_mul(1024)
}

/// The process `pid` and its descendants, without those that have ended.
pub(super) fn tree(root: &Path, pid: u32) -> Vec<Process> {
    let proc = root.join("proc");
    let mut pids = vec![pid];
    // Not every kernel lists children, and then each process must be asked for its parent.
    let parents =
        (!proc.join(format!("{pid}/task/{pid}/children")).exists()).then(|| parents(&proc));
    let mut next = 0;
    while let Some(&parent) = pids.get(next).filter(|_| pids.len() < MAX_PROCESSES) {
        match &parents {
            Some(parents) => {
                pids.extend(parents.iter().filter(|pair| pair.1 == parent).map(|pair| pair.0))
            }
            None => pids.extend(children(&proc, parent)),
        }
        next += 1;
    }
    pids.iter()
        .filter_map(|&pid| process(&proc.join(pid.to_string()), pid, pids.len() > 1))
        .collect()
}

fn children(proc: &Path, pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(proc.join(format!("{pid}/task"))).into_iter().flatten().flatten();
    let lists: String = threads
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect::<Vec<_>>()
        .join(" ");
    lists.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Every process with its parent.
fn parents(proc: &Path) -> Vec<(u32, u32)> {
    let pair = |entry: fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        // The name, in brackets, may hold anything.
        Some((pid, stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?))
    };
    fs::read_dir(proc).into_iter().flatten().flatten().filter_map(pair).collect()
}

fn process(dir: &Path, pid: u32, may_share: bool) -> Option<Process> {
    let read = |name| {
        fs::read(dir.join(name)).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let (status, limits) = (read("status")?, read("limits").unwrap_or_default());
    let mapped = kib(&status, "VmSize:")?;
    // Dividing shared pages walks the page tables, which a lone process can be spared.
    let divided = may_share.then(|| read("smaps_rollup")).flatten().and_then(|rollup| {
        kib(&rollup, "Pss_Anon:")
            .map(|anon| anon + kib(&rollup, "Pss_Shmem:").unwrap_or(0))
            .or(kib(&rollup, "Pss:"))
    });
    let whole = || {
        kib(&status, "RssAnon:")
            .map(|anon| anon + kib(&status, "RssShmem:").unwrap_or(0))
            .or(kib(&status, "VmRSS:"))
    };
    Some(Process {
        pid,
        name: status.lines().find_map(|line| line.strip_prefix("Name:"))?.trim().to_owned(),
        resident: divided.or_else(whole)?,
        address_space: Some(mapped).zip(field(&limits, "Max address space")),
        data: kib(&status, "VmData:").zip(field(&limits, "Max data size")),
    })
}

pub(super) fn available(root: &Path) -> Option<u64> {
    kib(&fs::read_to_string(root.join("proc/meminfo")).ok()?, "MemAvailable:")
}

/// How many processes the kernel has killed for memory, on the whole machine.
pub(super) fn oom_kills(root: &Path) -> Option<u64> {
    field(&fs::read_to_string(root.join("proc/vmstat")).ok()?, "oom_kill ")
}

#[cfg(test)]
pub(super) fn fixture(files: &[(&str, &str)]) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATUS: &str =
        "Name:\tpython\nVmSize:\t 3000 kB\nVmRSS:\t 900 kB\nRssAnon:\t 800 kB\nVmData:\t 1000 kB\n";
    const LIMITS: &str = "Max data size   unlimited  unlimited  bytes\nMax address space   4096000  unlimited  bytes\n";

    #[test]
    fn a_limit_is_paired_with_its_own_counter() {
        let root = fixture(&[
            ("proc/7/status", STATUS),
            ("proc/7/limits", LIMITS),
            ("proc/7/task/7/children", ""),
        ]);
        let expected = Process {
            pid: 7,
            name: "python".into(),
            resident: 800 << 10,
            address_space: Some((3000 << 10, 4_096_000)),
            data: None,
        };
        assert_eq!(tree(root.path(), 7), [expected]);
    }

    #[test]
    fn pages_that_workers_share_count_once() {
        let rollup = "Pss:  500 kB\nPss_Anon:  400 kB\nPss_Shmem:  0 kB\n";
        let root = fixture(&[
            ("proc/7/status", STATUS),
            ("proc/7/smaps_rollup", rollup),
            ("proc/7/task/7/children", ""),
            ("proc/7/task/9/children", "8 "),
            ("proc/8/status", STATUS),
            ("proc/8/smaps_rollup", rollup),
        ]);
        assert_eq!(
            tree(root.path(), 7).iter().map(|process| process.resident).sum::<u64>(),
            800 << 10
        );
    }

    #[test]
    fn children_are_found_without_the_kernels_list() {
        let root = fixture(&[
            ("proc/7/status", STATUS),
            ("proc/8/status", STATUS),
            ("proc/8/stat", "8 (a) b) S 7 7"),
            ("proc/9/status", STATUS),
            ("proc/9/stat", "9 (other) S 1 9"),
        ]);
        assert_eq!(
            tree(root.path(), 7).iter().map(|process| process.pid).collect::<Vec<_>>(),
            [7, 8]
        );
    }
}
