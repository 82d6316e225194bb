//! Carries the job's output, measures the job and reports. It holds every signal back.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, getppid};
use whyoom::Measurements;

use super::job::Job;
use super::link::{self, Request};
use super::relay::{Relay, STREAMS};
use super::transcript::Transcript;
use super::witness::Witness;
use crate::args::{ReportArgs, RunArgs};
use crate::output::{Output, Stream};
use crate::pipe::QUIET;
use crate::streams::wait_until;
use crate::{descriptors, signals};

/// How often to look at what no event announces.
const TICK: Duration = Duration::from_millis(100);

/// How long a failed job's error may take to come through a filter that the job started.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// The status that shells give a job after SIGKILL.
const KILLED: u8 = 137;

pub(super) fn run(link: link::Watcher, job: &RunArgs, args: &ReportArgs) -> io::Result<()> {
    let RunArgs { command, always, .. } = job;
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(&std::ffi::CString::new(link::NAME)?)?;
    descriptors::close_inherited(args.output.as_deref());
    let transcript = Arc::new(Transcript::new(command, args.options()));
    let mut output = transcript.output(args);
    let (relay, streams) = Relay::start(&transcript)?;
    #[cfg(target_os = "linux")]
    let mut sampler = super::sampler::Sampler::new(command, args.lang());
    link.offer(streams)?;

    let (mut witness, mut job, mut is_suspended) = (Witness::default(), None, false);
    let parent = getppid();
    let status = loop {
        match link.request(TICK) {
            Ok(Some(Request::SpareTarget)) => output = Output::to_stream(args, Stream::Err),
            Ok(Some(Request::Started { pid })) => {
                job = Pid::from_raw(pid.cast_signed()).map(|pid| Job::new(pid, parent));
                job.into_iter().for_each(|job| relay.serve(job));
                #[cfg(target_os = "linux")]
                {
                    let (transcript, mut early) =
                        (Arc::clone(&transcript), Output::to_stream(args, Stream::Err));
                    sampler.start(pid, move |measured| {
                        _ = transcript.report(measured, false, &mut early)
                    });
                }
            }
            Ok(Some(Request::Received { signal })) => {
                is_suspended &= signal != libc::SIGCONT;
                link.answer(witness.has_received(signal));
                continue;
            }
            Ok(Some(Request::Stopped)) => {
                is_suspended = true;
                relay.flush_terminals();
            }
            Ok(Some(Request::Ended { status })) => break Some(status),
            Ok(None) => {
                witness.forget_old();
                // Someone has resumed or killed the job alone.
                if is_suspended && job.and_then(Job::is_stopped) == Some(false) {
                    is_suspended = false;
                    parent
                        .into_iter()
                        .for_each(|parent| signals::send(parent.as_raw_pid(), libc::SIGCONT));
                }
                // Standard error is kept for the report, and `-o` may name standard output.
                if args.output.is_none() && relay.closed_streams().next() == Some(1) {
                    descriptors::let_go(1);
                }
                continue;
            }
            Err(_) => break None,
        }
        link.answer(true);
    };

    #[cfg(target_os = "linux")]
    let mut measured = sampler.finish();
    #[cfg(not(target_os = "linux"))]
    let mut measured = Measurements::default();
    (measured.failed, measured.killed) =
        (status.is_some_and(|status| status != 0), status == Some(KILLED));
    relay.flush();
    if measured.failed {
        wait_until(LAST_WORDS, || relay.closed_streams().count() == STREAMS);
    }
    let read = relay.bytes_read();
    let has_reported = transcript.report(measured.clone(), *always, &mut output);
    link.answer(relay.has_lost_output());
    outlive(&relay, read, (!has_reported).then_some((&transcript, measured, output)));
    Ok(())
}

/// Carries on for the processes that the job left behind, which may yet print its failure.
fn outlive(
    relay: &Relay,
    mut read: usize,
    mut unreported: Option<(&Transcript, Measurements, Output)>,
) {
    let mut news_at = None;
    loop {
        let closed: Vec<usize> = relay.closed_streams().collect();
        let is_over = closed.len() == STREAMS;
        if std::mem::replace(&mut read, relay.bytes_read()) != read {
            news_at = Some(Instant::now());
        }
        if news_at.take_if(|at| is_over || at.elapsed() >= QUIET).is_some() {
            unreported.take_if(|(transcript, measured, output)| {
                transcript.report(measured.clone(), false, output)
            });
        }
        if is_over {
            return;
        }
        // A reader waits for the end of a stream for as long as any process holds it.
        closed.into_iter().for_each(descriptors::let_go);
        thread::sleep(TICK);
    }
}
