//! `whyoom run`: runs a job, passes its output on, measures it, and reports if it ran out.

#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(target_os = "linux")]
mod counters;
#[cfg(target_os = "linux")]
mod processes;
mod relay;
#[cfg(target_os = "linux")]
mod sampler;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::process::{Command, ExitStatus};

use whyoom::{Format, Log, Measurements};

use crate::args::ReportArgs;
use crate::files::Input;
use crate::outcome::complain;
use crate::output::{Output, Stream};
use relay::Relay;

/// The statuses that shells give.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;
const SIGNALLED: u8 = 128;
const KILLED: u8 = SIGNALLED + 9;

pub(crate) fn run(command: &[OsString], args: &ReportArgs) -> io::Result<u8> {
    let Some((program, arguments)) = command.split_first() else { return Ok(NOT_FOUND) };
    let mut job = Command::new(program);
    job.args(arguments);
    let relay = Relay::attach(&mut job)?;
    #[cfg(unix)]
    let signals = signals::catch()?;
    #[cfg(not(unix))]
    signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default())?;
    #[cfg(target_os = "linux")]
    let sampler = sampler::Sampler::new();

    let mut child = match job.spawn() {
        Ok(child) => child,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            complain(format!("{}: command not found", program.display()));
            return Ok(NOT_FOUND);
        }
        Err(error) => {
            complain(format!("{}: {error}", program.display()));
            return Ok(NOT_RUNNABLE);
        }
    };
    // Its copies of the streams' writing ends would keep them from ever ending.
    drop(job);
    #[cfg(unix)]
    let forwarding = signals::forward(signals, &child);
    #[cfg(target_os = "linux")]
    let sampling = sampler.start(child.id(), args.lang());

    let status = status_code(child.wait()?);
    #[cfg(unix)]
    drop(forwarding);
    #[cfg(target_os = "linux")]
    let mut measurements = sampling.finish();
    #[cfg(not(target_os = "linux"))]
    let mut measurements = Measurements::default();
    measurements.failed = status != 0;
    measurements.killed = status == KILLED;
    let log = relay.finish();

    // Whatever goes wrong from here on, the status is the job's.
    let reported =
        panic::catch_unwind(AssertUnwindSafe(|| report(command, log, measurements, args)));
    if let Ok(Err(error)) = reported {
        complain(error);
    }
    Ok(status)
}

fn report(
    command: &[OsString],
    log: Log,
    measurements: Measurements,
    args: &ReportArgs,
) -> io::Result<()> {
    let mut options = args.options();
    options.measurements = Some(measurements);
    let mut job = whyoom::Job::new();
    job.add(log);
    // The command line holds settings that the job may never print.
    let mut typed = whyoom::Scanner::new();
    typed.feed(flags_of(command).as_bytes());
    job.add(typed.finish().named("command"));
    let report = job.diagnose(&options);
    if !report.ran_out_of_memory() {
        return Ok(());
    }
    // The job's files are not to be written over, and the diagnosis is not to be lost.
    let files: Vec<Input> =
        command.iter().map(|word| Input::File { path: word.into(), is_found: false }).collect();
    let mut output = Output::new(args, Stream::Err, &files).unwrap_or_else(|error| {
        complain(error);
        Output::to_stream(args, Stream::Err)
    });
    if output.is_stream && output.style.format == Format::Text {
        output.write("\n")?;
    }
    output.report(&report).map(drop)
}

/// The options and their values. Other words, such as a script, are not something the job printed.
fn flags_of(command: &[OsString]) -> String {
    let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
    let is_option = |pair: &&[Cow<'_, str>]| {
        pair[0].starts_with("--") || pair[1].starts_with('-') || pair[1].contains('=')
    };
    let options = words.windows(2).filter(is_option).map(|pair| pair[1].as_ref());
    options.filter(|word| !word.contains(char::is_whitespace)).collect::<Vec<_>>().join(" ")
}

fn status_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return SIGNALLED.wrapping_add(signal as u8);
    }
    // Windows has statuses beyond a byte, and none of them may come out as success.
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}
