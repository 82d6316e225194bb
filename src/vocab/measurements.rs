//! What was measured of a running job, as plain data.

use super::{Bytes, share};
use super::{Lang, Phrase, tr};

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
    /// Whether the job ended with a status other than 0.
    pub failed: bool,
    /// Whether SIGKILL ended it.
    pub killed: bool,
    /// Whether the kernel's count of OOM kills rose while it ran, if that could be read.
    pub kernel_killed: Option<bool>,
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

/// A warning needs this many seconds of evidence, and the limit no further off than this many.
const WARN_AFTER: f64 = 5.0;
const WARN_WITHIN: f64 = 1800.0;

impl Measurements {
    pub(crate) fn growth(&self) -> Option<f64> {
        crate::growth::rate(self)
    }

    /// The bytes by which use rose, if most of the peak came in the last quarter of the run.
    pub(crate) fn jump(&self) -> Option<u64> {
        let &(end, _) = self.samples.last()?;
        let before = self
            .samples
            .iter()
            .filter(|&&(time, _)| time <= 0.75 * end)
            .map(|&(_, bytes)| bytes)
            .max()?;
        Some(self.peak() - before).filter(|&rise| rise > before)
    }

    pub(crate) fn peak(&self) -> u64 {
        self.samples.iter().map(|&(_, bytes)| bytes).max().unwrap_or(0)
    }

    /// A line for the user, if steady growth will reach the limit soon.
    pub fn warning(&self, lang: Lang) -> Option<String> {
        let (&(elapsed, used), (kind, limit)) = (self.samples.last()?, self.limit?);
        // Start-up comes in bursts, so a warning needs an even rise over most of the run as well.
        let rate = crate::growth::rate_until(&self.samples, elapsed / 2.0).and(self.growth())?;
        let seconds = limit.saturating_sub(used) as f64 / rate;
        if elapsed < WARN_AFTER || share(used, limit) < super::FULL || seconds > WARN_WITHIN {
            return None;
        }
        let (rate, limit, name) = (Bytes(rate as u64), Bytes(limit), kind.name());
        let time = if seconds < 120.0 {
            format!("{seconds:.0} s")
        } else {
            format!("{:.0} min", seconds / 60.0)
        };
        let text = tr!(
            "memory is growing by {rate} a second; at that rate it reaches {name}, {limit}, in about {time}",
            "内存每秒增长 {rate}；照此速度，约 {time} 后将达到{name}（{limit}）",
            name
        );
        Some(text.get(lang).to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(bytes_at: impl Fn(u64) -> u64) -> Measurements {
        let samples = (0..=100).map(|second| (second as f64, bytes_at(second))).collect();
        Measurements { samples, limit: Some((Limit::Cgroup, 1200)), ..Measurements::default() }
    }

    #[test]
    fn a_leak_has_its_rate_and_a_warning() {
        let leak = run(|second| 10 * second);
        assert_eq!(leak.growth(), Some(10.0));
        assert!(leak.warning(Lang::En).unwrap().ends_with("in about 20 s"));
    }

    #[test]
    fn a_climb_that_levels_off_is_no_growth() {
        assert_eq!(run(|second| 15 * second.min(70)).growth(), None);
    }

    #[test]
    fn a_jump_is_no_growth() {
        let jump = run(|second| if second < 90 { 100 + second } else { 1100 });
        assert_eq!((jump.growth(), jump.jump()), (None, Some(925)));
        assert_eq!(run(|second| 10 * second).jump(), None);
    }

    #[test]
    fn growth_far_from_the_limit_gives_no_warning() {
        assert_eq!(run(|second| second).warning(Lang::En), None);
    }
}
