//! Passes the job's output on as it comes, and scans it on the way.

use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use same_file::Handle;
use whyoom::{Log, Scanner};

use crate::files::READ_SIZE;
use crate::outcome::complain;

/// Once the job has ended, how long its streams must be quiet, and how many such waits there are at
/// most. A daemon that it started can hold them open for ever.
const SETTLE: Duration = Duration::from_millis(5);
const QUIET_WAITS: usize = 40;
const MAX_WAITS: usize = 1000;

/// More output than two pipes can hold is not the ended job's.
const MAX_LEFT_OVER: usize = 2 << 20;

type Source = Box<dyn Read + Send>;

pub(super) struct Relay {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    scanned: Mutex<Scanned>,
    /// How many threads hold output that they have not yet passed on.
    writing: AtomicUsize,
    passed_on: AtomicUsize,
}

#[derive(Default)]
struct Scanned {
    scanner: Scanner,
    /// Each stream's unfinished line, so that the two never mix within one.
    partial: [Vec<u8>; 2],
}

impl Relay {
    /// Gives the job its standard output and error.
    pub(super) fn attach(job: &mut Command) -> io::Result<Self> {
        let mut relay = Self { shared: Arc::default(), threads: Vec::new() };
        let (source, out) = open(io::stdout())?;
        relay.start(0, source, io::stdout())?;
        // Where both streams end in one place, one channel keeps their order.
        if Handle::stdout().is_ok_and(|own| Handle::stderr().is_ok_and(|other| own == other)) {
            job.stderr(out.try_clone()?).stdout(out);
            return Ok(relay);
        }
        job.stdout(out);
        let (source, err) = open(io::stderr())?;
        job.stderr(err);
        relay.start(1, source, io::stderr())?;
        Ok(relay)
    }

    fn start(
        &mut self,
        stream: usize,
        mut source: Source,
        mut sink: impl Write + Send + 'static,
    ) -> io::Result<()> {
        let shared = Arc::clone(&self.shared);
        let pass_on = move || {
            let (mut buffer, mut has_complained) = (vec![0; READ_SIZE], false);
            loop {
                let bytes = match source.read(&mut buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    // A pseudo-terminal ends with an error.
                    Ok(0) | Err(_) => return,
                    Ok(len) => &buffer[..len],
                };
                shared.writing.fetch_add(1, SeqCst);
                let written = sink.write_all(bytes).and_then(|()| sink.flush());
                let _ = panic::catch_unwind(AssertUnwindSafe(|| {
                    shared.scanned.lock().map(|mut scanned| scanned.take(stream, bytes)).is_ok()
                }));
                shared.passed_on.fetch_add(bytes.len(), SeqCst);
                shared.writing.fetch_sub(1, SeqCst);
                match written {
                    // Closing the source gives the job the broken pipe that it would have had.
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return,
                    Err(error) if !std::mem::replace(&mut has_complained, true) => {
                        complain(format!("cannot pass on the job's output: {error}"))
                    }
                    _ => {}
                }
            }
        };
        self.threads.push(thread::Builder::new().spawn(pass_on)?);
        Ok(())
    }

    /// Waits for the last of the output of a job that has ended.
    pub(super) fn finish(self) -> Log {
        let at_end = self.shared.passed_on.load(SeqCst);
        let (mut quiet, mut waits, mut seen) = (0, 0, at_end);
        while !self.threads.iter().all(JoinHandle::is_finished)
            && quiet < QUIET_WAITS
            && waits < MAX_WAITS
            && seen.wrapping_sub(at_end) <= MAX_LEFT_OVER
        {
            thread::sleep(SETTLE);
            // A slow reader, such as a pager, is waited for as long as it takes.
            let is_writing = self.shared.writing.load(SeqCst) > 0;
            let before = std::mem::replace(&mut seen, self.shared.passed_on.load(SeqCst));
            waits += usize::from(!is_writing);
            quiet = if is_writing || seen != before { 0 } else { quiet + 1 };
        }
        let mut scanned = std::mem::take(
            &mut *self.shared.scanned.lock().unwrap_or_else(PoisonError::into_inner),
        );
        for stream in 0..scanned.partial.len() {
            scanned.take(stream, b"\n");
        }
        scanned.scanner.finish()
    }
}

impl Scanned {
    fn take(&mut self, stream: usize, bytes: &[u8]) {
        let partial = &mut self.partial[stream];
        let whole = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1);
        if whole > 0 || partial.len() > READ_SIZE {
            self.scanner.feed(partial);
            self.scanner.feed(&bytes[..whole]);
            partial.clear();
        }
        partial.extend_from_slice(&bytes[whole..]);
    }
}

/// The end of a channel that the job writes to.
#[cfg(unix)]
type JobEnd = std::os::fd::OwnedFd;
#[cfg(not(unix))]
type JobEnd = io::PipeWriter;

/// A pseudo-terminal if `own` is a terminal, so that the job keeps its colours; else a pipe.
#[cfg(unix)]
fn open(own: impl std::os::fd::AsFd) -> io::Result<(Source, JobEnd)> {
    super::terminal::open(own).map_or_else(open_pipe, |(ours, jobs)| Ok((Box::new(ours), jobs)))
}

#[cfg(not(unix))]
fn open(_: impl Write) -> io::Result<(Source, JobEnd)> {
    open_pipe()
}

fn open_pipe() -> io::Result<(Source, JobEnd)> {
    let (reader, writer) = io::pipe()?;
    Ok((Box::new(reader), writer.into()))
}
