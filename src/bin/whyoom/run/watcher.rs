//! Carries the job's output, measures the job and reports. It holds every signal back.

use std::ffi::OsString;
use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use whyoom::Measurements;

use super::link::{self, Request};
use super::relay::Relay;
use super::transcript::Transcript;
use crate::args::ReportArgs;
use crate::output::{Output, Stream};
use crate::pipe::QUIET;
use crate::signals;

/// A scheduler signals a job's processes one after another, and may take this long to get here.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// A signal that the parent has not asked about in this time never reached it.
const SIGNAL_LIFE: Duration = Duration::from_millis(500);

/// How long a failed job's error may take to come through a filter that the job started.
const LAST_WORDS: Duration = Duration::from_secs(1);

const TICK: Duration = Duration::from_millis(5);

/// The status that shells give a job after SIGKILL.
const KILLED: u8 = 137;

pub(super) fn run(link: link::Watcher, command: &[OsString], args: &ReportArgs) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(&std::ffi::CString::new(link::NAME)?)?;
    let transcript = Arc::new(Transcript::new(command, args.options()));
    let mut output = transcript.output(args);
    let (relay, streams) = Relay::start(&transcript)?;
    #[cfg(target_os = "linux")]
    let mut sampler = super::sampler::Sampler::new(command, args.lang());
    link.offer(streams)?;

    let mut unclaimed = Vec::new();
    let status = loop {
        match link.request(SIGNAL_LIFE) {
            Ok(Some(Request::SpareTarget)) => output = Output::to_stream(args, Stream::Err),
            #[cfg(target_os = "linux")]
            Ok(Some(Request::Started { pid })) => {
                let (transcript, mut early) =
                    (Arc::clone(&transcript), Output::to_stream(args, Stream::Err));
                sampler.start(pid, move |measured| _ = transcript.report(measured, &mut early));
            }
            #[cfg(not(target_os = "linux"))]
            Ok(Some(Request::Started { .. })) => {}
            Ok(Some(Request::Received { signal })) => {
                unclaimed.retain(|&other| other != signal);
                relay.resize();
                link.answer(wait_until(SIGNAL_DELAY, || signals::take(signal)));
                continue;
            }
            Ok(Some(Request::Stopped)) => relay.flush_terminals(),
            Ok(Some(Request::Ended { status })) => break Some(status),
            Ok(None) => {
                unclaimed.drain(..).for_each(|signal| _ = signals::take(signal));
                unclaimed.extend(signals::ALL.filter(|&signal| signals::is_waiting(signal)));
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
        wait_until(LAST_WORDS, || relay.open_streams() == 0);
    }
    let has_reported = transcript.report(measured.clone(), &mut output);
    link.answer(relay.has_lost_output());
    outlive(&relay, (!has_reported).then_some((&transcript, measured, output)));
    Ok(())
}

/// Carries on for the processes that the job left behind, which may yet print its failure.
fn outlive(relay: &Relay, mut unreported: Option<(&Transcript, Measurements, Output)>) {
    let (mut read, mut news_at) = (relay.bytes_read(), None);
    loop {
        let open = relay.open_streams();
        if std::mem::replace(&mut read, relay.bytes_read()) != read {
            news_at = Some(Instant::now());
        }
        if news_at.take_if(|at| open == 0 || at.elapsed() >= QUIET).is_some() {
            unreported.take_if(|(transcript, measured, output)| {
                transcript.report(measured.clone(), output)
            });
        }
        if open == 0 {
            return;
        }
        relay.let_go_of_closed_streams();
        thread::sleep(20 * TICK);
    }
}

fn wait_until(timeout: Duration, is_done: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !is_done() {
        if started.elapsed() >= timeout {
            return false;
        }
        thread::sleep(TICK);
    }
    true
}
