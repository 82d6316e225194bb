//! Reads the memory limits of this process's cgroup and its ancestors, in v1 and v2.

use std::path::{Path, PathBuf};

use procfs::{FromRead, ProcessCGroups};

use super::counters::Counters;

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
        let groups = ProcessCGroups::from_file(root.join("proc/self/cgroup")).ok()?.0;
        let v1 = groups.iter().find(|group| group.controllers.iter().any(|name| name == "memory"));
        let v2 = groups.iter().find(|group| group.hierarchy == 0);
        let (layout, group) = v1.map(|group| (&V1, group)).or(v2.map(|group| (&V2, group)))?;
        let path = Path::new(group.pathname.trim_start_matches('/'));
        let folders = path.ancestors().map(|path| root.join(layout.mount).join(path));
        Some(Self {
            layout,
            folders: folders.filter(|folder| folder.join(layout.usage).exists()).collect(),
        })
    }

    /// The use and the limit of the level with the least room.
    pub(super) fn tightest(&self) -> Option<(u64, u64)> {
        let level = |folder: &PathBuf| {
            let read = |name| Counters::read(folder.join(name));
            let limit = read(self.layout.limit).get("").filter(|&limit| limit < LARGEST_LIMIT)?;
            let stat = read("memory.stat");
            let cache: u64 = self.layout.cache.iter().filter_map(|name| stat.get(name)).sum();
            Some((read(self.layout.usage).get("")?.saturating_sub(cache), limit))
        };
        self.folders
            .iter()
            .filter_map(level)
            .min_by_key(|&(used, limit)| limit.saturating_sub(used))
    }

    /// Whether a kill takes every process in it, as in a Kubernetes pod.
    pub(super) fn is_killed_whole(&self) -> bool {
        self.folders
            .iter()
            .any(|folder| Counters::read(folder.join("memory.oom.group")).get("") == Some(1))
    }

    /// How many of its processes the kernel has killed for memory, whichever limit was met.
    pub(super) fn oom_kills(&self) -> Option<u64> {
        Counters::read(self.folders.first()?.join(self.layout.events)).get("oom_kill ")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn fixture(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        root
    }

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
    fn a_cgroup_is_killed_whole_only_if_it_says_so() {
        for (setting, expected) in [("1\n", true), ("0\n", false)] {
            let root = fixture(&[
                ("proc/self/cgroup", "0::/\n"),
                ("sys/fs/cgroup/memory.current", "100\n"),
                ("sys/fs/cgroup/memory.oom.group", setting),
            ]);
            assert_eq!(Cgroup::own(root.path()).unwrap().is_killed_whole(), expected);
        }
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
