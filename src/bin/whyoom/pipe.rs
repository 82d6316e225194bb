//! Reads standard input while the job that writes it may still be running.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use whyoom::{Format, Options, Report, Scanner};

use crate::files::READ_SIZE;
use crate::outcome::{Outcome, complain};
use crate::output::Output;

/// After this long without input, a failure is taken to be complete.
const QUIET: Duration = Duration::from_secs(2);

pub(crate) fn read(tee: bool, options: &Options, output: &mut Output) -> io::Result<Outcome> {
    // Ctrl-C reaches the job too, which may have last words. Only a second one ends the reading.
    let interrupt = Arc::new(AtomicBool::new(false));
    flag::register(SIGINT, Arc::clone(&interrupt))?;
    let mut interrupted_at: Option<Instant> = None;

    let mut reader =
        Reader { scanner: Scanner::new(), tee, copy_error: None, ends_line: true, shown: None };
    let is_live = output.style.format == Format::Text && output.is_stream;
    let (mut buffer, mut has_news, mut was_told) = (vec![0; READ_SIZE], false, false);
    let mut last_input = Instant::now();
    let fault = loop {
        if interrupt.swap(false, Ordering::Relaxed)
            && interrupted_at.replace(Instant::now()).is_some()
        {
            break None;
        }
        if !was_told && interrupted_at.is_some_and(|at| at.elapsed() >= QUIET) {
            was_told = true;
            if is_live {
                reader.show(&whyoom::diagnose(reader.scanner.snapshot(), options), output)?;
            }
            complain("the job is still running; press Ctrl-C again to stop reading");
        }
        if !wait_for_input(QUIET / 8) {
            if is_live && has_news && last_input.elapsed() >= QUIET {
                has_news = false;
                let report = whyoom::diagnose(reader.scanner.snapshot(), options);
                if report.ran_out_of_memory() {
                    reader.show(&report, output)?;
                }
            }
            continue;
        }
        match io::stdin().read(&mut buffer) {
            Ok(0) => break None,
            Ok(len) => {
                reader.take(&buffer[..len]);
                (has_news, last_input) = (true, Instant::now());
            }
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock
                ) => {}
            Err(error) => break Some(error),
        }
    };
    let report = whyoom::diagnose(std::mem::take(&mut reader.scanner).finish(), options);
    reader.show(&report, output)?;
    match (fault, reader.copy_error) {
        (Some(error), _) => Err(io::Error::other(format!("standard input: {error}"))),
        (_, Some(error)) => Err(io::Error::other(format!("cannot copy the input: {error}"))),
        (None, None) => Ok(Outcome::of(&report)),
    }
}

struct Reader {
    scanner: Scanner,
    tee: bool,
    copy_error: Option<io::Error>,
    /// Whether what was copied so far ends in a newline.
    ends_line: bool,
    /// The gist of the report that was last shown.
    shown: Option<String>,
}

impl Reader {
    fn take(&mut self, bytes: &[u8]) {
        if self.tee {
            // When the copy's reader goes, the job must still be able to write.
            let copied = io::stdout().write_all(bytes).and_then(|()| io::stdout().flush());
            self.tee = copied.is_ok();
            self.copy_error =
                copied.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
            self.ends_line = bytes.ends_with(b"\n");
        }
        self.scanner.feed(bytes);
    }

    /// Shows a report, unless the last one said the same of the root failure.
    fn show(&mut self, report: &Report, output: &mut Output) -> io::Result<()> {
        let gist = report.incidents().first().map(|root| {
            format!(
                "{:?}",
                (root.status(), root.framework(), root.requested(), root.causes().next())
            )
        });
        let gist = gist.unwrap_or_default();
        if self.shown.as_ref() == Some(&gist) {
            return Ok(());
        }
        if output.style.format == Format::Text
            && output.is_stream
            && (self.tee || self.shown.is_some())
        {
            output.write(if self.ends_line { "\n" } else { "\n\n" })?;
        }
        self.shown = Some(gist);
        output.report(report).map(drop)
    }
}

/// Whether a read would return at once. A signal ends the wait early.
#[cfg(unix)]
fn wait_for_input(timeout: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let stdin = io::stdin();
    let ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], timeout.try_into().ok().as_ref());
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

/// Elsewhere a read simply blocks, so the report comes when the input ends.
#[cfg(not(unix))]
fn wait_for_input(_: Duration) -> bool {
    true
}
