//! Whether the kernel killed the job for memory.

use std::path::Path;

use super::cgroup::Cgroup;

/// Programs that start the job in another cgroup, or on another machine.
const LAUNCHERS: [&str; 17] = [
    "srun",
    "salloc",
    "sbatch",
    "bsub",
    "jsrun",
    "qsub",
    "aprun",
    "mpirun",
    "mpiexec",
    "docker",
    "podman",
    "nerdctl",
    "kubectl",
    "systemd-run",
    "ssh",
    "pdsh",
    "ray",
];

/// The kernel's counts of OOM kills: in whyoom's own cgroup, and on the whole machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kills {
    in_cgroup: Option<u64>,
    on_machine: Option<u64>,
}

impl Kills {
    pub(super) fn count(cgroup: Option<&Cgroup>) -> Self {
        let on_machine = || Some(procfs::vmstat().ok()?.get("oom_kill")?.cast_unsigned());
        Self { in_cgroup: cgroup.and_then(Cgroup::oom_kills), on_machine: on_machine() }
    }

    /// `None` if the counts cannot tell. A kill is charged to its victim's cgroup, which need not be this one.
    pub(super) fn hit_job_since(self, before: Self, is_launched: bool) -> Option<bool> {
        let rose = |count: fn(Self) -> Option<u64>| Some(count(self)? > count(before)?);
        let on_machine = rose(|kills| kills.on_machine);
        match rose(|kills| kills.in_cgroup).or(on_machine)? {
            true => Some(true),
            false => (!is_launched && on_machine != Some(true)).then_some(false),
        }
    }
}

pub(super) fn is_launcher(program: impl AsRef<Path>) -> bool {
    program
        .as_ref()
        .file_name()
        .is_some_and(|name| LAUNCHERS.iter().any(|launcher| name == *launcher))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_counts_that_cover_the_job_clear_the_kernel() {
        let kills = |own, all| Kills { in_cgroup: Some(own), on_machine: Some(all) };
        let verdict = |now: Kills, is_launched| now.hit_job_since(kills(0, 5), is_launched);
        assert_eq!(verdict(kills(1, 6), false), Some(true));
        assert_eq!(verdict(kills(0, 5), false), Some(false));
        assert_eq!(verdict(kills(0, 6), false), None);
        assert_eq!(verdict(kills(0, 5), true), None);
    }
}
