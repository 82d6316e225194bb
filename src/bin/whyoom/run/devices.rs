//! Samples each GPU's memory, and tells the job's share from the rest. It only ever reads.

mod amd;
mod nvidia;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use whyoom::{Gauge, Lang, Limit};

use super::{processes, timeline};
use crate::outcome::complain;

/// One device at one moment.
#[derive(Debug, PartialEq)]
struct Reading {
    name: String,
    size: u64,
    used: u64,
    /// What the driver puts down to the job's processes.
    own: u64,
    /// And to processes that are surely not the job's.
    foreign: u64,
}

/// The driver is asked on a thread that nothing waits for, since a sick one may never answer.
pub(super) struct Devices {
    record: Arc<Mutex<Record>>,
    _stop_when_dropped: mpsc::Sender<()>,
}

#[derive(Default)]
struct Record {
    /// By name, each with what was in use on it before the job could have started there.
    devices: BTreeMap<String, (u64, Gauge)>,
    /// The driver knows the job's processes by their ids, as in a container it may not.
    knows_job: bool,
}

impl Devices {
    pub(super) fn watch(pid: u32, started: Instant, lang: Lang) -> Self {
        let (record, (stop, stopped)) = (Arc::<Mutex<Record>>::default(), mpsc::channel());
        let shared = Arc::clone(&record);
        let watch = move || {
            let (nvidia, amd) = (nvidia::Driver::load(), amd::Cards::find(Path::new("/")));
            let mut has_warned = false;
            while nvidia.is_some() || !amd.is_empty() {
                let pause = timeline::paced(started, |seconds| {
                    let job = processes::pids(pid);
                    let readings = nvidia.iter().flat_map(|driver| driver.read(&job));
                    let readings = readings.chain(amd.read(&job)).collect();
                    let Ok(mut record) = shared.lock() else { return };
                    record.add(seconds, readings);
                    let warning = record.gauges().find_map(|gauge| gauge.warning(lang));
                    drop(record);
                    if let Some(warning) = warning.filter(|_| !has_warned) {
                        has_warned = true;
                        complain(warning);
                    }
                });
                if stopped.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        };
        let _ = thread::Builder::new().spawn(watch);
        Self { record, _stop_when_dropped: stop }
    }

    pub(super) fn finish(self) -> Vec<Gauge> {
        self.record.lock().map(|record| record.gauges().cloned().collect()).unwrap_or_default()
    }
}

impl Record {
    fn gauges(&self) -> impl Iterator<Item = &Gauge> {
        self.devices.values().map(|(_, gauge)| gauge)
    }

    fn add(&mut self, seconds: f64, readings: Vec<Reading>) {
        if !self.knows_job && readings.iter().any(|reading| reading.own > 0) {
            self.knows_job = true;
            // What was taken for the job's until now was not.
            for (_, gauge) in self.devices.values_mut() {
                gauge.samples.iter_mut().for_each(|(_, bytes)| *bytes = 0);
                gauge.peak = 0;
            }
        }
        for Reading { name, size, used, own, foreign } in readings {
            let (before, gauge) = self.devices.entry(name).or_insert_with_key(|name| {
                let mut gauge = Gauge::new(Limit::Device, size);
                gauge.device = Some(name.clone());
                (used.saturating_sub(own), gauge)
            });
            *before = used.min(*before);
            let own = if self.knows_job { own } else { used.saturating_sub(foreign.max(*before)) };
            // A job that never shows there may be the client of a server that does its work.
            if own == 0 && gauge.peak == 0 {
                gauge.others = *before;
            } else if own >= gauge.peak {
                gauge.others = used.saturating_sub(own);
            }
            timeline::add(gauge, seconds, own);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The job's peak and what others held, from what was used, the job's and surely another's.
    fn shares(moments: &[[u64; 3]]) -> (u64, u64) {
        let mut record = Record::default();
        for (second, &[used, own, foreign]) in (0..).zip(moments) {
            let reading = Reading { name: "GPU 0".into(), size: 100, used, own, foreign };
            record.add(f64::from(second), vec![reading]);
        }
        record.gauges().map(|gauge| (gauge.peak, gauge.others)).next().unwrap()
    }

    #[test]
    fn a_neighbour_that_comes_later_is_told_from_the_job() {
        assert_eq!(shares(&[[0, 0, 0], [30, 30, 0], [90, 30, 60], [60, 0, 60]]), (30, 60));
    }

    #[test]
    fn where_ids_are_hidden_the_job_has_what_was_added_since_its_start() {
        assert_eq!(shares(&[[20, 0, 0], [50, 0, 0], [90, 0, 0], [20, 0, 0]]), (70, 20));
    }

    #[test]
    fn growth_before_the_job_shows_is_not_the_jobs() {
        assert_eq!(shares(&[[20, 0, 0], [70, 0, 0], [80, 10, 0]]), (10, 70));
    }

    #[test]
    fn a_server_that_fills_the_device_for_the_job_is_no_neighbour() {
        assert_eq!(shares(&[[2, 0, 2], [95, 0, 95]]), (0, 2));
    }
}
