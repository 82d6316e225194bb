//! `whyoom run` where there are no signals to pass on and no pseudo-terminals.

use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::thread;

use whyoom::Measurements;

use super::probe::Probe;
use super::start::start;
use super::transcript::Transcript;
use crate::args::{ReportArgs, RunArgs};
use crate::files::READ_SIZE;
use crate::streams::pass_on;

pub(super) fn run(RunArgs { command, probe, always }: &RunArgs, args: &ReportArgs) -> u8 {
    // Ctrl-C is the job's to answer.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default());
    let transcript = Transcript::new(command, args.options());
    let mut output = transcript.output(args);
    let probe = probe.then(Probe::new).flatten();
    let started = start(command, |job| {
        probe.iter().for_each(|probe| probe.hand_to(job));
        job.stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(())
    });
    let mut job = match started {
        Ok(job) => job,
        Err(status) => return status,
    };
    thread::scope(|scope| {
        scope.spawn(|| relay(job.stdout.take()?, io::stdout(), |bytes| transcript.take(0, bytes)));
        scope.spawn(|| relay(job.stderr.take()?, io::stderr(), |bytes| transcript.take(1, bytes)));
    });
    // Windows has statuses beyond a byte, and none of them may come out as success.
    let status = job.wait().ok().and_then(|status| u8::try_from(status.code()?).ok()).unwrap_or(1);
    let mut measured = Measurements::default();
    measured.failed = status != 0;
    transcript.report(measured, *always, &mut output);
    status
}

fn relay(mut source: impl Read, mut sink: impl Write, note: impl Fn(&[u8])) -> Option<()> {
    let mut buffer = vec![0; READ_SIZE];
    loop {
        let len = source.read(&mut buffer).ok().filter(|&len| len > 0)?;
        note(&buffer[..len]);
        let written = pass_on(&mut sink, &buffer[..len]);
        if written.is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return None;
        }
    }
}
