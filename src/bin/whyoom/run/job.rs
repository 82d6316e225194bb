//! The job's first process, as others see it.

use rustix::process::{Pid, getpgid, getpgrp};

#[derive(Clone, Copy)]
pub(super) struct Job {
    pub(super) pid: Pid,
    /// whyoom leads its process group, so without it the job would have.
    would_lead: bool,
}

impl Job {
    pub(super) fn new(pid: Pid, parent: Option<Pid>) -> Self {
        Self { pid, would_lead: parent == Some(getpgrp()) }
    }

    /// The group that the job has made for itself, as `timeout` does, if it would otherwise have been in this one.
    pub(super) fn own_group(self) -> Option<Pid> {
        (self.would_lead && getpgid(Some(self.pid)) == Ok(self.pid)).then_some(self.pid)
    }

    /// `None` where the system does not say.
    pub(super) fn is_stopped(self) -> Option<bool> {
        #[cfg(target_os = "linux")]
        {
            let state = || {
                Some(procfs::process::Process::new(self.pid.as_raw_pid()).ok()?.stat().ok()?.state)
            };
            Some(state() == Some('T'))
        }
        #[cfg(not(target_os = "linux"))]
        None
    }
}
