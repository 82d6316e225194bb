//! Stands in for the job: what is sent to whyoom reaches the job, and whyoom stops and ends with it.

use std::ffi::OsString;
use std::time::Duration;

use libc::{SIGCHLD, SIGCONT, SIGINT};
use rustix::process::{Pid, WaitOptions, getpgid, getpgrp, getpid, getppid, wait};
use same_file::Handle;

use super::link::{self, Request};
use super::start::start;
use crate::args::ReportArgs;
use crate::outcome::complain;
use crate::signals::{self, Held};
use crate::target::Target;

/// A shell's status for a job that a signal ended is this plus its number.
const SIGNALLED: u8 = 128;

/// A reader that keeps the last of the output waiting for longer no longer makes whyoom deaf.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) fn run(command: &[OsString], args: &ReportArgs) -> u8 {
    let held = Held::new(signals::ALL);
    let watched = link::Parent::start()
        .inspect_err(|error| complain(format!("the job runs unwatched: {error}")));
    let (link, streams) = watched.ok().unzip();
    let job = start(command, |job| {
        held.hand_down(job);
        if let Some([out, err]) = &streams {
            job.stdout(out.try_clone()?).stderr(err.try_clone()?);
        }
        Ok(())
    });
    // These copies of the writing ends would keep the streams from ever ending.
    drop(streams);
    let job = match job {
        Ok(job) => job,
        Err(status) => return status,
    };
    let mut parent = Parent {
        job: Pid::from_child(&job),
        link,
        is_stopped: false,
        stop: None,
        was_interrupted: false,
    };
    if args.output.as_ref().is_some_and(|path| Target::new(path, &[]).is(Handle::stdin())) {
        parent.ask(Request::SpareTarget);
    }
    parent.ask(Request::Started { pid: job.id() });

    let (status, signal) = parent.wait(&held);
    let ended = Request::Ended { status };
    let has_lost_output =
        parent.link.is_some_and(|link| link.ask_patiently(ended, PATIENCE, || held.release()));
    // A shell ends a loop on Ctrl-C only if its child died of it.
    if signal == Some(SIGINT) && (parent.was_interrupted || signals::is_waiting(SIGINT)) {
        signals::obey(SIGINT);
    }
    status.max(has_lost_output.into())
}

struct Parent {
    job: Pid,
    link: Option<link::Parent>,
    is_stopped: bool,
    /// The signal to stop with, once the job has stopped.
    stop: Option<i32>,
    was_interrupted: bool,
}

impl Parent {
    fn ask(&self, request: Request) -> bool {
        self.link.as_ref().is_some_and(|link| link.ask(request))
    }

    /// The job's status, and the signal that ended it.
    fn wait(&mut self, held: &Held) -> (u8, Option<i32>) {
        loop {
            let (number, sender) = held.next();
            self.was_interrupted |= number == SIGINT;
            if let Some(end) = self.reap() {
                return end;
            }
            match number {
                SIGCHLD => {}
                SIGCONT => self.resume(),
                _ => self.pass_on(number, sender),
            }
            if self.is_stopped
                && let Some(number) = self.stop.take()
            {
                self.ask(Request::Stopped);
                signals::obey(number);
            }
        }
    }

    /// Any child is waited for, since a container's first process inherits orphans.
    fn reap(&mut self) -> Option<(u8, Option<i32>)> {
        let changes = WaitOptions::NOHANG | WaitOptions::UNTRACED | WaitOptions::CONTINUED;
        while let Ok(Some((child, state))) = wait(changes) {
            match (state.exit_status(), state.terminating_signal()) {
                _ if child != self.job => {}
                (Some(status), _) => return Some((status as u8, None)),
                (_, Some(signal)) => return Some((SIGNALLED + signal as u8, Some(signal))),
                _ => self.is_stopped = state.stopped(),
            }
        }
        None
    }

    /// If SIGCONT went to the whole group, the job is running already.
    fn resume(&mut self) {
        self.stop = None;
        if self.is_stopped {
            signals::send(self.own_group().unwrap_or(self.job.as_raw_pid()), SIGCONT);
            self.link.iter().for_each(|link| signals::send(link.watcher, SIGCONT));
        }
    }

    /// Nothing in a signal says whether it went to the whole group, and so to the job. But then the
    /// watcher, which is in the group, has it too.
    fn pass_on(&mut self, number: i32, sender: Option<i32>) {
        if signals::STOPS.contains(&number) {
            self.stop = Some(number);
        }
        if self.ask(Request::Received { signal: number }) {
            // The watcher may have counted two in quick succession as one.
            signals::take(number);
            self.own_group().into_iter().for_each(|group| signals::send(group, number));
        } else if sender == Some(self.job.as_raw_pid()) {
            getppid().into_iter().for_each(|above| signals::send(above.as_raw_pid(), number));
        } else {
            signals::send(self.job.as_raw_pid(), number);
        }
    }

    /// The group that the job has made for itself, if without whyoom it would have led this one.
    fn own_group(&self) -> Option<i32> {
        (getpgrp() == getpid() && getpgid(Some(self.job)) == Ok(self.job))
            .then(|| -self.job.as_raw_pid())
    }
}
