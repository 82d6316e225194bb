//! Reads the memory limits of this process's cgroup and its ancestors, in v1 and v2.

use std::fs;
use std::path::{Path, PathBuf};

use super::procfs::field;

/// v1 writes "no limit" as a number far above this.
const LARGEST_LIMIT: u64 = 1 << 60;

/// The names that differ between the versions.
struct Layout {
    mount: &'static str,
    limit: &'static str,
    usage: &'static str,
    events: &'static str,
    /// File cache, which the kernel drops before it kills.
    cache: [&'static str; 2],
}

const V1: Layout = Layout {
    mount: "sys/fs/cgroup/memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    events: "memory.oom_control",
    cache: ["total_active_file ", "total_inactive_file "],
};

const V2: Layout = Layout {
    mount: "sys/fs/cgroup",
    limit: "memory.max",
    usage: "memory.current",
    events: "memory.events",
    cache: ["active_file ", "inactive_file "],
};

pub(super) struct Cgroup {
    layout: &'static Layout,
    /// Its own folder first. In a container only the last, the mount itself, may exist.
    folders: Vec<PathBuf>,
}

impl Cgroup {
    pub(super) fn own(root: &Path) -> Option<Self> {
        let memberships = fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
        let path_of = |controller: &str| {
            memberships.lines().find_map(|line| {
                let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
                controllers
                    .split(',')
                    .any(|name| name == controller)
                    .then(|| Path::new(path.trim_start_matches('/')))
            })
        };
        let (layout, path) =
            path_of("memory").map(|path| (&V1, path)).or_else(|| Some((&V2, path_of("")?)))?;
        let folders = path.ancestors().map(|path| root.join(layout.mount).join(path));
        Some(Self {
            layout,
            folders: folders.filter(|folder| folder.join(layout.usage).exists()).collect(),
        })
    }

    /// The use and the limit of the level with the least room.
    pub(super) fn tightest(&self) -> Option<(u64, u64)> {
        let level = |folder: &PathBuf| {
            let read = |name| fs::read_to_string(folder.join(name)).ok();
            let limit =
                field(&read(self.layout.limit)?, "").filter(|&limit| limit < LARGEST_LIMIT)?;
            let stat = read("memory.stat").unwrap_or_default();
            let cache: u64 = self.layout.cache.iter().filter_map(|name| field(&stat, name)).sum();
            Some((field(&read(self.layout.usage)?, "")?.saturating_sub(cache), limit))
        };
        self.folders
            .iter()
            .filter_map(level)
            .min_by_key(|&(used, limit)| limit.saturating_sub(used))
    }

    /// How many of its processes the kernel has killed for memory, whichever limit was met.
    pub(super) fn oom_kills(&self) -> Option<u64> {
        field(
            &fs::read_to_string(self.folders.first()?.join(self.layout.events)).ok()?,
            "oom_kill ",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::procfs::fixture;
    use super::*;

    #[test]
    fn in_v2_an_ancestors_limit_can_be_the_one_that_binds() {
        let root = fixture(&[
            ("proc/self/cgroup", "0::/job/step\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/job/step/memory.current", "100\n"),
            ("sys/fs/cgroup/job/step/memory.events", "oom 3\noom_kill 2\n"),
            ("sys/fs/cgroup/job/memory.max", "1000\n"),
            ("sys/fs/cgroup/job/memory.current", "900\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 600\ninactive_file 200\nactive_file 100\n"),
        ]);
        let cgroup = Cgroup::own(root.path()).unwrap();
        assert_eq!((cgroup.tightest(), cgroup.oom_kills()), (Some((600, 1000)), Some(2)));
    }

    #[test]
    fn in_a_v1_container_the_mount_is_the_cgroup() {
        let root = fixture(&[
            ("proc/self/cgroup", "5:cpu,cpuacct:/docker/ab\n4:memory:/docker/ab\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "2000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "500\n"),
            (
                "sys/fs/cgroup/memory/memory.oom_control",
                "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n",
            ),
        ]);
        let cgroup = Cgroup::own(root.path()).unwrap();
        assert_eq!((cgroup.tightest(), cgroup.oom_kills()), (Some((500, 2000)), Some(1)));
    }

    #[test]
    fn v1s_huge_number_is_no_limit() {
        let root = fixture(&[
            ("proc/self/cgroup", "4:memory:/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "500\n"),
        ]);
        assert_eq!(Cgroup::own(root.path()).unwrap().tightest(), None);
    }
}
