//! Stands in for the job: what is sent to whyoom reaches the job, and whyoom stops and ends with it.

use std::io::{self, IsTerminal};
use std::time::Duration;

use libc::{SIGCHLD, SIGCONT, SIGINT, SIGPIPE, SIGQUIT};
use rustix::process::{Pid, WaitOptions, getpid, getppid, wait};
use same_file::Handle;

use super::job::Job;
use super::link::{self, Request};
use super::probe::Probe;
use super::start::start;
use crate::args::{ReportArgs, RunArgs};
use crate::descriptors;
use crate::outcome::complain;
use crate::signals::{self, Held};
use crate::target::Target;

/// A shell's status for a job that a signal ended is this plus its number.
const SIGNALLED: u8 = 128;

/// How long a reader may keep the last of the output waiting before whyoom heeds signals again.
const PATIENCE: Duration = Duration::from_millis(1500);

pub(super) fn run(RunArgs { command, probe, .. }: &RunArgs, args: &ReportArgs) -> u8 {
    let held = Held::new(signals::ALL);
    let watched = link::Parent::start()
        .inspect_err(|error| complain(format!("the job runs unwatched: {error}")));
    let (link, streams) = watched.ok().unzip();
    let probe = probe.then(Probe::new).flatten();
    let job = start(command, |job| {
        probe.iter().for_each(|probe| probe.hand_to(job));
        held.hand_down(job);
        if let Some([out, err]) = &streams {
            job.stdout(out.try_clone()?).stderr(err.try_clone()?);
        }
        Ok(())
    });
    // These copies of the writing ends would keep the streams from ever ending.
    drop(streams);
    let child = match job {
        Ok(child) => child,
        Err(status) => return status,
    };
    let job = Job::new(Pid::from_child(&child), Some(getpid()));
    let mut parent = Parent { job, link, stopped_by: None, received: Vec::new() };
    if args.output.as_ref().is_some_and(|path| Target::new(path, &[]).is(Handle::stdin())) {
        parent.ask(Request::SpareTarget);
    }
    parent.ask(Request::Started { pid: child.id() });
    descriptors::close_inherited(None);
    [0, 1].into_iter().for_each(descriptors::let_go);

    let (status, signal) = parent.wait(&held);
    // whyoom may die of the job's signal, and would then remove nothing.
    drop(probe);
    parent.end(status, signal, &held)
}

struct Parent {
    job: Job,
    link: Option<link::Parent>,
    stopped_by: Option<i32>,
    /// Each kind of signal that was meant for the job.
    received: Vec<i32>,
}

impl Parent {
    fn ask(&self, request: Request) -> bool {
        self.link.as_ref().is_some_and(|link| link.ask(request))
    }

    /// The job's status, and the signal that ended it.
    fn wait(&mut self, held: &Held) -> (u8, Option<i32>) {
        loop {
            let (number, sender) = held.next();
            if number != SIGCHLD && !self.received.contains(&number) {
                self.received.push(number);
            }
            if let Some(end) = self.reap() {
                return end;
            }
            let watcher = self.link.as_ref().map(|link| link.watcher);
            match number {
                SIGCHLD => {}
                SIGCONT if sender.is_some() && sender == watcher => {}
                // It went to whyoom alone, and the watcher may be stopped as well.
                SIGCONT if self.stopped_by.take().is_some() => {
                    let job = self
                        .job
                        .own_group()
                        .map_or(self.job.pid.as_raw_pid(), |group| -group.as_raw_pid());
                    watcher.into_iter().chain([job]).for_each(|id| signals::send(id, SIGCONT));
                }
                _ => self.pass_on(number, sender),
            }
            // Where the watcher could not see a job go on, whyoom stops only when it was asked to.
            let is_asked = || self.received.iter().any(|number| signals::STOPS.contains(number));
            if let Some(number) = self.stopped_by
                && !signals::is_waiting(SIGCONT)
                && self.job.is_stopped().unwrap_or_else(is_asked)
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
                _ if child != self.job.pid => {}
                (Some(status), _) => return Some((status as u8, None)),
                (_, Some(signal)) => return Some((SIGNALLED + signal as u8, Some(signal))),
                _ => self.stopped_by = state.stopping_signal(),
            }
        }
        None
    }

    /// Nothing in a signal says whether it went to the whole group, and so to the job. But then the
    /// watcher, which is in the group, has it too.
    fn pass_on(&self, number: i32, sender: Option<i32>) {
        let job = self.job.pid.as_raw_pid();
        if !self.ask(Request::Received { signal: number }) {
            // What the job sends to its parent is for whoever started whyoom.
            let receiver =
                if sender == Some(job) { getppid().map(Pid::as_raw_pid) } else { Some(job) };
            return receiver.into_iter().for_each(|id| signals::send(id, number));
        }
        // The watcher may have counted two in quick succession as one.
        signals::take(number);
        self.job.own_group().into_iter().for_each(|group| signals::send_to_group(group, number));
        // A shell without job control waits for ever on a command that Ctrl-Z has stopped.
        if matches!(number, SIGINT | SIGQUIT)
            && self.received.contains(&libc::SIGTSTP)
            && !self.received.contains(&SIGCONT)
        {
            signals::send(0, SIGCONT);
        }
    }

    fn end(self, status: u8, signal: Option<i32>, held: &Held) -> u8 {
        let was_sent = signal
            .is_some_and(|signal| self.received.contains(&signal) || signals::is_waiting(signal));
        let has_lost_output = self.link.is_some_and(|link| {
            link.tell(Request::Ended { status });
            let is_late = !link.answers_within(PATIENCE);
            if is_late && !was_sent {
                held.release();
            }
            // Whoever ended the job is not kept waiting, and the watcher finishes by itself.
            !(is_late && was_sent) && link.answer()
        });
        match signal {
            // A shell ends a loop on Ctrl-C only if its child died of it.
            Some(SIGINT) if was_sent => signals::obey(SIGINT),
            None | Some(SIGINT | SIGPIPE) => {}
            // The shell would have said so, had it seen the signal.
            Some(signal) if io::stderr().is_terminal() => {
                let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
                complain(format!("{name} ended the job"));
            }
            Some(_) => {}
        }
        status.max(has_lost_output.into())
    }
}
