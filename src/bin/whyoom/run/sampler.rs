//! Samples the job's memory against each limit on it. It only ever reads.

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};
use whyoom::{Lang, Limit, Measurements};

use super::cgroup::Cgroup;
use super::counters::Counters;
use super::kills::{Kills, is_launcher};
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

/// A process with more than this is doing the job's work.
const LARGEST_LAUNCHER: u64 = 128 << 20;

const LIMITS: [Limit; 5] =
    [Limit::AddressSpace, Limit::Data, Limit::Cgroup, Limit::Machine, Limit::Shm];

/// For each of [`LIMITS`] that applies, its counter and its size.
type Gauges = [Option<(u64, u64)>; LIMITS.len()];

pub(super) struct Sampler {
    lang: Lang,
    /// Until the job starts.
    record: Option<Record>,
    thread: Option<(mpsc::Sender<()>, JoinHandle<Measurements>)>,
}

struct Record {
    cgroup: Option<Cgroup>,
    kills_before: Kills,
    /// The work is done by processes that a launcher started somewhere else.
    is_launched: bool,
    samples: Vec<(f64, Gauges)>,
    /// From before the kernel killed any, or the job began to shut down.
    processes: Vec<Process>,
    processes_at: f64,
}

impl Sampler {
    /// Call this before the job starts.
    pub(super) fn new(command: &[OsString], lang: Lang) -> Self {
        let cgroup = Cgroup::own(Path::new("/"));
        if cgroup.as_ref().is_some_and(Cgroup::is_killed_whole) {
            complain(match lang {
                Lang::Zh => {
                    "此 cgroup 设置了 memory.oom.group，内存耗尽时 whyoom 会随任务一起被杀死，所以会在内存持续增长时提前报告"
                }
                _ => {
                    "memory.oom.group is set, so a kill for memory ends whyoom too; if memory grows steadily, the report comes before that"
                }
            });
        }
        let record = Record {
            kills_before: Kills::count(cgroup.as_ref()),
            cgroup,
            is_launched: command.first().is_some_and(is_launcher),
            samples: Vec::new(),
            processes: Vec::new(),
            processes_at: 0.0,
        };
        Self { lang, record: Some(record), thread: None }
    }

    /// `report_early` is called with the warning, where whyoom would not outlive the kill.
    pub(super) fn start(
        &mut self,
        pid: u32,
        mut report_early: impl FnMut(Measurements) + Send + 'static,
    ) {
        let (Some(mut record), lang) = (self.record.take(), self.lang) else { return };
        let (stop, stopped) = mpsc::channel();
        let watch = move || {
            let (started, mut has_warned) = (Instant::now(), false);
            let mut pause = PAUSES[0];
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let before = processor_time();
                record.sample(pid, started.elapsed().as_secs_f64());
                let mut measured = record.measurements();
                pause = (started.elapsed() / 40)
                    .clamp(PAUSES[0], PAUSES[1])
                    .max(processor_time().saturating_sub(before) * REST);
                if !has_warned && let Some(warning) = measured.warning(lang) {
                    has_warned = true;
                    complain(warning);
                    if record.cgroup.as_ref().is_some_and(Cgroup::is_killed_whole) {
                        measured.running = true;
                        report_early(measured);
                    }
                }
            }
            record.conclude()
        };
        self.thread = thread::Builder::new().spawn(watch).ok().map(|thread| (stop, thread));
    }

    /// A fault in sampling costs the measurements, and nothing else.
    pub(super) fn finish(self) -> Measurements {
        let Some((stop, thread)) = self.thread else { return Measurements::default() };
        drop(stop);
        thread.join().unwrap_or_default()
    }
}

impl Record {
    fn conclude(&self) -> Measurements {
        let kills = Kills::count(self.cgroup.as_ref());
        let kernel_killed = kills.hit_job_since(self.kills_before, self.is_launched);
        // The memory of a launcher alone says nothing about its job.
        let is_elsewhere = self.is_launched
            && kernel_killed != Some(true)
            && self.processes.iter().all(|process| process.resident < LARGEST_LAUNCHER);
        let mut measured = if is_elsewhere { Measurements::default() } else { self.measurements() };
        measured.kernel_killed = kernel_killed;
        measured
    }

    fn sample(&mut self, pid: u32, seconds: f64) {
        let processes = processes::tree(pid);
        if processes.is_empty() {
            return;
        }
        self.is_launched |= processes.iter().any(|process| is_launcher(&process.name));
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
        if !is_ending
            && Kills::count(self.cgroup.as_ref()).hit_job_since(self.kills_before, false)
                != Some(true)
        {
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
        measurements.data = self.processes.iter().map(|process| process.writable).max();
        measurements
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
