//! Samples the job's memory against each limit on it. It only ever reads.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};
use whyoom::{Lang, Limit, Measurements};

use super::cgroup::Cgroup;
use super::counters::Counters;
use super::processes::{self, Process};
use crate::outcome::complain;

/// A longer series is thinned to half.
const MAX_SAMPLES: usize = 256;
const MAX_PROCESSES: usize = 64;

/// The pause between samples grows from the first, so that a short job is seen, to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(10), Duration::from_millis(500)];

/// It is also at least this many times what a sample took, which keeps sampling under 1% of a core.
const REST: u32 = 150;

/// For this many seconds, a steep fall in memory is taken for the job shutting down.
const SHUTDOWN: f64 = 10.0;

const LIMITS: [Limit; 5] =
    [Limit::AddressSpace, Limit::Data, Limit::Cgroup, Limit::Machine, Limit::Shm];

/// For each of [`LIMITS`] that applies, its counter and its size.
type Gauges = [Option<(u64, u64)>; LIMITS.len()];

pub(super) struct Sampler {
    cgroup: Option<Cgroup>,
    kills_before: Option<u64>,
    samples: Vec<(f64, Gauges)>,
    /// From before the kernel killed any, or the job began to shut down.
    processes: Vec<Process>,
    processes_at: f64,
}

pub(super) struct Sampling {
    stop: mpsc::Sender<()>,
    thread: Option<JoinHandle<Measurements>>,
}

impl Sampler {
    /// Call this before the job starts.
    pub(super) fn new() -> Self {
        let mut sampler = Self {
            cgroup: Cgroup::own(Path::new("/")),
            kills_before: None,
            samples: Vec::new(),
            processes: Vec::new(),
            processes_at: 0.0,
        };
        sampler.kills_before = sampler.oom_kills();
        sampler
    }

    pub(super) fn start(mut self, pid: u32, lang: Lang) -> Sampling {
        let (stop, stopped) = mpsc::channel();
        let watch = move || {
            let (started, mut has_warned) = (Instant::now(), false);
            let mut pause = PAUSES[0];
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let before = processor_time();
                self.sample(pid, started.elapsed().as_secs_f64());
                if !has_warned && let Some(warning) = self.measurements().warning(lang) {
                    has_warned = true;
                    complain(warning);
                }
                pause = (started.elapsed() / 40)
                    .clamp(PAUSES[0], PAUSES[1])
                    .max(processor_time().saturating_sub(before) * REST);
            }
            let mut measurements = self.measurements();
            measurements.kernel_killed =
                self.kills_before.zip(self.oom_kills()).map(|(before, after)| after > before);
            measurements
        };
        Sampling { stop, thread: thread::Builder::new().spawn(watch).ok() }
    }

    fn oom_kills(&self) -> Option<u64> {
        let on_machine = || Some(procfs::vmstat().ok()?.get("oom_kill")?.cast_unsigned());
        self.cgroup.as_ref().and_then(Cgroup::oom_kills).or_else(on_machine)
    }

    fn sample(&mut self, pid: u32, seconds: f64) {
        let processes = processes::tree(pid);
        if processes.is_empty() {
            return;
        }
        let resident =
            |processes: &[Process]| processes.iter().map(|process| process.resident).sum::<u64>();
        let tightest = |gauge: fn(&Process) -> Option<(u64, u64)>| {
            processes.iter().filter_map(gauge).min_by_key(|&gauge| room(gauge))
        };
        let shm = rustix::fs::statvfs("/dev/shm").ok().filter(|shm| shm.f_blocks > 0);
        let gauges = [
            tightest(|process| process.address_space),
            tightest(|process| process.data),
            self.cgroup.as_ref().and_then(Cgroup::tightest),
            Counters::read("/proc/meminfo")
                .kib("MemAvailable:")
                .map(|available| (resident(&processes), resident(&processes) + available)),
            shm.map(|shm| {
                (
                    shm.f_blocks.saturating_sub(shm.f_bfree) * shm.f_frsize,
                    shm.f_blocks * shm.f_frsize,
                )
            }),
        ];
        let is_ending = resident(&processes) < resident(&self.processes) / 2
            && seconds - self.processes_at < SHUTDOWN;
        if !is_ending && self.oom_kills() == self.kills_before {
            (self.processes, self.processes_at) = (processes, seconds);
        }
        // The newest sample is always kept, but older ones only at even distances.
        if let [.., (earlier, _), _] = self.samples[..]
            && seconds - earlier < seconds / MAX_SAMPLES as f64
        {
            self.samples.pop();
        }
        if self.samples.len() == MAX_SAMPLES {
            self.samples = thinned(&self.samples);
        }
        self.samples.push((seconds, gauges));
    }

    fn measurements(&self) -> Measurements {
        let mut measurements = Measurements::default();
        if let Some((nth, limit)) = binding(&self.samples) {
            measurements.limit = Some((LIMITS[nth], limit));
            measurements.samples = self
                .samples
                .iter()
                .filter_map(|(seconds, gauges)| Some((*seconds, gauges[nth]?.0)))
                .collect();
        }
        measurements.processes = self
            .processes
            .iter()
            .map(|process| (process.pid, process.name.clone(), process.resident))
            .collect();
        measurements.processes.sort_by_key(|&(.., bytes)| std::cmp::Reverse(bytes));
        measurements.processes.truncate(MAX_PROCESSES);
        measurements
    }
}

impl Sampling {
    /// A fault in sampling costs the measurements, and nothing else.
    pub(super) fn finish(self) -> Measurements {
        drop(self.stop);
        self.thread.and_then(|thread| thread.join().ok()).unwrap_or_default()
    }
}

/// Unlike the clock, this does not count time spent waiting for a busy processor.
fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

fn room((used, limit): (u64, u64)) -> u64 {
    limit.saturating_sub(used)
}

/// At most one sample for each of half as many equal stretches of time.
fn thinned(samples: &[(f64, Gauges)]) -> Vec<(f64, Gauges)> {
    let end = samples.last().map_or(1.0, |&(seconds, _)| seconds);
    let mut kept = samples.to_vec();
    kept.dedup_by_key(|(seconds, _)| (*seconds / end * (MAX_SAMPLES / 2) as f64) as usize);
    kept
}

/// The limit that came nearest to being met, as its place in [`LIMITS`], and its size then.
fn binding(samples: &[(f64, Gauges)]) -> Option<(usize, u64)> {
    let gauges = samples.iter().flat_map(|(_, gauges)| {
        gauges.iter().enumerate().filter_map(|(nth, gauge)| Some((nth, (*gauge)?)))
    });
    // A small /dev/shm has little room even when the job never touches it.
    let counts =
        |&(nth, (used, limit)): &(usize, (u64, u64))| LIMITS[nth] != Limit::Shm || used > limit / 2;
    gauges
        .filter(counts)
        .min_by_key(|&(_, gauge)| room(gauge))
        .map(|(nth, (_, limit))| (nth, limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_with_the_least_room_binds() {
        let gauges =
            [Some((3000, 3100)), None, Some((500, 9000)), Some((500, 8000)), Some((0, 64))];
        assert_eq!(binding(&[(1.0, gauges)]), Some((0, 3100)));
    }

    #[test]
    fn thinning_keeps_the_whole_span() {
        let samples: Vec<_> =
            (1..=MAX_SAMPLES).map(|second| (second as f64, Gauges::default())).collect();
        let kept = thinned(&samples);
        assert!(kept.len() <= MAX_SAMPLES / 2 + 1);
        assert_eq!((kept[0].0, kept[kept.len() - 1].0), (1.0, MAX_SAMPLES as f64));
    }
}
