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
    /// Every limit that was sampled, each device among them.
    pub gauges: Vec<Gauge>,
    /// Bytes a second, as an earlier report found from finer samples than it shows.
    pub(crate) growth: Option<u64>,
    /// What other processes held of the device, if `limit` is a device's. It leaves that out.
    pub(crate) others: Option<u64>,
}

/// A job's use of one memory over time.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gauge {
    /// What limits it.
    pub limit: Limit,
    /// A device's number and name, such as `GPU 0, Tesla T4`.
    pub device: Option<String>,
    /// The limit in bytes.
    pub size: u64,
    /// The most that the job was seen to use.
    pub peak: u64,
    /// What other processes held of a device then.
    pub others: u64,
    /// Seconds since the start, and bytes.
    pub samples: Vec<(f64, u64)>,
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
    /// A GPU's memory, against the job's share of it.
    Device,
}

impl Limit {
    pub(crate) const ALL: [Self; 6] =
        [Self::AddressSpace, Self::Data, Self::Cgroup, Self::Shm, Self::Machine, Self::Device];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::AddressSpace => "address-space",
            Self::Data => "data",
            Self::Cgroup => "cgroup",
            Self::Shm => "shm",
            Self::Machine => "machine",
            Self::Device => "device",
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
            Self::Device => Phrase::new("the job's room on the device", "任务可用的显存"),
        }
    }
}

impl Measurements {
    pub(crate) fn is_of_device(&self) -> bool {
        matches!(self.limit, Some((Limit::Device, _)))
    }

    pub(crate) fn peak(&self) -> u64 {
        self.samples.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0)
    }
}

impl Gauge {
    /// With no samples yet.
    pub fn new(limit: Limit, size: u64) -> Self {
        Self { limit, device: None, size, peak: 0, others: 0, samples: Vec::new() }
    }

    /// What the job could have had.
    pub(crate) fn room(&self) -> u64 {
        self.size.saturating_sub(self.others)
    }

    /// What was left of that at its peak.
    pub(crate) fn left(&self) -> u64 {
        self.room().saturating_sub(self.peak)
    }

    pub(crate) fn measurements(&self) -> Measurements {
        Measurements {
            samples: self.samples.clone(),
            limit: Some((self.limit, self.room())),
            others: (self.limit == Limit::Device).then_some(self.others),
            ..Measurements::default()
        }
    }
}
