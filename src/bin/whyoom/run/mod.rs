//! `whyoom run`: runs a job, passes its output on, measures it, and reports if it ran out.
//!
//! On Unix this takes two processes. The `parent` stands in for the job before whoever started it,
//! and ends when the job does. The `watcher` carries the output, for as long as anything writes.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod counters;
#[cfg(target_os = "linux")]
mod devices;
#[cfg(unix)]
mod job;
#[cfg(target_os = "linux")]
mod kills;
#[cfg(unix)]
mod link;
#[cfg(unix)]
mod parent;
#[cfg(not(unix))]
mod plain;
mod probe;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(unix)]
mod relay;
#[cfg(target_os = "linux")]
mod sampler;
mod start;
#[cfg(unix)]
mod terminal;
#[cfg(target_os = "linux")]
mod timeline;
mod transcript;
#[cfg(unix)]
mod watcher;
#[cfg(unix)]
mod witness;

use crate::args::{ReportArgs, RunArgs};

/// Returns the job's status.
pub(crate) fn run(job: &RunArgs, args: &ReportArgs) -> u8 {
    #[cfg(unix)]
    return match link::Watcher::inherited() {
        Some(link) => u8::from(watcher::run(link, job, args).is_err()),
        None => parent::run(job, args),
    };
    #[cfg(not(unix))]
    plain::run(job, args)
}
