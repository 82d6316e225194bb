//! What was measured of a running job, as plain data.

use super::Phrase;

/// What was measured of a job while it ran.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measurements {
    /// The counter that `limit` applies to, as seconds since the start and bytes.
    pub samples: Vec<(f64, u64)>,
    /// The limit that the job came nearest to, and its size in bytes.
    pub limit: Option<(Limit, u64)>,
    /// The job's processes when it last ran, as process id, name and bytes, largest first.
    pub processes: Vec<(u32, String, u64)>,
    /// The most private writable memory that one of those had, which is what `ulimit -d` limits.
    pub data: Option<u64>,
    /// Whether the job is still running, and the report is of the kill that it is heading for.
    pub running: bool,
    /// Whether the job ended with a status other than 0.
    pub failed: bool,
    /// Whether SIGKILL ended it.
    pub killed: bool,
    /// Whether the kernel's count of OOM kills rose while it ran, if that count covers the job.
    pub kernel_killed: Option<bool>,
    /// Bytes a second, as an earlier report found from finer samples than it shows.
    pub(crate) growth: Option<u64>,
}

/// A limit on a job's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// `RLIMIT_AS`, against the address space of the largest process.
    AddressSpace,
    /// `RLIMIT_DATA`, against the private writable memory of the largest process.
    Data,
    /// A cgroup's, against its use without reclaimable file cache.
    Cgroup,
    /// The size of `/dev/shm`, against its use.
    Shm,
    /// The RAM that the job could have had, against what all its processes hold.
    Machine,
}

impl Limit {
    pub(crate) const ALL: [Self; 5] =
        [Self::AddressSpace, Self::Data, Self::Cgroup, Self::Shm, Self::Machine];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::AddressSpace => "address-space",
            Self::Data => "data",
            Self::Cgroup => "cgroup",
            Self::Shm => "shm",
            Self::Machine => "machine",
        }
    }

    pub(crate) fn name(self) -> Phrase {
        match self {
            Self::AddressSpace => {
                Phrase::new("the limit on address space (ulimit -v)", "地址空间上限（ulimit -v）")
            }
            Self::Data => Phrase::new("the limit on data (ulimit -d)", "数据段上限（ulimit -d）"),
            Self::Cgroup => Phrase::new("the cgroup's limit", "cgroup 上限"),
            Self::Shm => Phrase::new("the size of /dev/shm", "/dev/shm 的容量"),
            Self::Machine => Phrase::new("the machine's available RAM", "本机可用内存"),
        }
    }
}

impl Measurements {
    pub(crate) fn peak(&self) -> u64 {
        self.samples.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0)
    }
}
