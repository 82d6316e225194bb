//! Samples the job's memory against each limit on it. It only ever reads.

use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use whyoom::{Gauge, Lang, Limit, Measurements};

use super::cgroup::Cgroup;
use super::counters::Counters;
use super::devices::Devices;
use super::kills::{Kills, is_launcher};
use super::processes::{self, Process};
use super::timeline::{self, PAUSES};
use crate::outcome::complain;

const MAX_PROCESSES: usize = 64;

/// For this many seconds, a steep fall in memory is taken for the job shutting down.
const SHUTDOWN: f64 = 10.0;

/// A process with more than this is doing the job's work.
const LARGEST_LAUNCHER: u64 = 128 << 20;

const LIMITS: [Limit; 5] =
    [Limit::AddressSpace, Limit::Data, Limit::Cgroup, Limit::Machine, Limit::Shm];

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
    /// For each of [`LIMITS`] that has applied, the least room that it left, and its gauge.
    gauges: [Option<(u64, Gauge)>; LIMITS.len()],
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
            gauges: Default::default(),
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
            let devices = Devices::watch(pid, started, lang);
            let mut pause = PAUSES[0];
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                pause = timeline::paced(started, |seconds| record.sample(pid, seconds));
                let mut measured = record.measurements();
                if !has_warned && let Some(warning) = measured.warning(lang) {
                    has_warned = true;
                    complain(warning);
                    if record.cgroup.as_ref().is_some_and(Cgroup::is_killed_whole) {
                        measured.running = true;
                        report_early(measured);
                    }
                }
            }
            record.conclude(devices.finish())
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
    fn conclude(&self, devices: Vec<Gauge>) -> Measurements {
        let kills = Kills::count(self.cgroup.as_ref());
        let kernel_killed = kills.hit_job_since(self.kills_before, self.is_launched);
        // The memory of a launcher alone says nothing about its job.
        let is_elsewhere = self.is_launched
            && kernel_killed != Some(true)
            && self.processes.iter().all(|process| process.resident < LARGEST_LAUNCHER);
        let mut measured = Measurements::default();
        if !is_elsewhere {
            measured = self.measurements();
            measured.gauges = devices;
            measured.gauges.extend(self.telling().map(|(_, gauge)| gauge.clone()));
        }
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
                .bytes("MemAvailable:")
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
        for ((limit, known), now) in LIMITS.into_iter().zip(&mut self.gauges).zip(gauges) {
            let Some((used, size)) = now else { continue };
            let (least, gauge) = known.get_or_insert_with(|| (u64::MAX, Gauge::new(limit, size)));
            if room((used, size)) < *least {
                (*least, gauge.size) = (room((used, size)), size);
            }
            timeline::add(gauge, seconds, used);
        }
    }

    /// A small /dev/shm has little room even when the job never touches it.
    fn telling(&self) -> impl Iterator<Item = &(u64, Gauge)> {
        let tells = |gauge: &Gauge| gauge.limit != Limit::Shm || gauge.peak > gauge.size / 2;
        self.gauges.iter().flatten().filter(move |(_, gauge)| tells(gauge))
    }

    /// Against the limit that came nearest to being met.
    fn measurements(&self) -> Measurements {
        let mut measurements = Measurements::default();
        if let Some((_, gauge)) = self.telling().min_by_key(|(room, _)| room) {
            measurements.limit = Some((gauge.limit, gauge.size));
            measurements.samples.clone_from(&gauge.samples);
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

fn room((used, limit): (u64, u64)) -> u64 {
    limit.saturating_sub(used)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_with_the_least_room_binds() {
        let gauge = |limit, used, size| {
            let mut gauge = Gauge::new(limit, size);
            timeline::add(&mut gauge, 1.0, used);
            Some((size - used, gauge))
        };
        let mut record = Sampler::new(&[], Lang::En).record.unwrap();
        record.gauges = [
            gauge(Limit::AddressSpace, 3000, 3100),
            None,
            gauge(Limit::Cgroup, 500, 9000),
            gauge(Limit::Machine, 500, 8000),
            gauge(Limit::Shm, 0, 64),
        ];
        assert_eq!(record.measurements().limit, Some((Limit::AddressSpace, 3100)));
    }
}
