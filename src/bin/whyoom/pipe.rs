//! Reads standard input while the job that writes it may still be running.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use whyoom::{Format, Options, Report, Scanner};

use crate::files::READ_SIZE;
use crate::outcome::{Outcome, complain};
use crate::output::Output;
#[cfg(unix)]
use crate::signals;
use crate::streams::{is_transient, pass_on, wait_for_input};

/// After this long without input, a failure is taken to be complete.
pub(crate) const QUIET: Duration = Duration::from_secs(2);

pub(crate) fn read(tee: bool, options: &Options, output: &mut Output) -> io::Result<Outcome> {
    // What ends the job's group must not end the copy: the job may have last words, or save.
    #[cfg(unix)]
    if tee && !io::IsTerminal::is_terminal(&io::stdin()) {
        let is_held = |number: &i32| *number != SIGINT && !signals::STOPS.contains(number);
        signals::Held::new(signals::ALL.filter(is_held));
    }
    let mut reader = Reader {
        scanner: Scanner::new(),
        copy: if tee { Copying::Going } else { Copying::Unwanted },
        ends_line: true,
        shown: None,
        options,
        output,
    };
    let end = reader.read_to_end()?;
    let report = whyoom::diagnose(std::mem::take(&mut reader.scanner).finish(), options);
    reader.show(&report)?;
    match (end, reader.copy) {
        (End::Fault(error), _) => Err(io::Error::other(format!("standard input: {error}"))),
        (_, Copying::Failed) => Ok(Outcome::Trouble),
        // A shell ends a loop on Ctrl-C only if all of the pipeline died of it.
        #[cfg(unix)]
        (End::Interrupted, Copying::Going | Copying::Unread(_)) => {
            signals::obey(SIGINT);
            Ok(Outcome::of(&report))
        }
        #[cfg(unix)]
        (End::GivenUp, Copying::Going) => leave_to_cat().map(|()| Outcome::of(&report)),
        _ => Ok(Outcome::of(&report)),
    }
}

enum End {
    Complete,
    /// The input ended after Ctrl-C.
    Interrupted,
    /// The input goes on after a second Ctrl-C.
    GivenUp,
    Fault(io::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Copying {
    Unwanted,
    Going,
    /// Its reader left at this time.
    Unread(Instant),
    Failed,
}

struct Reader<'a> {
    scanner: Scanner,
    copy: Copying,
    /// Whether what was copied so far ends in a newline.
    ends_line: bool,
    /// The gist of the report that was last shown.
    shown: Option<String>,
    options: &'a Options,
    output: &'a mut Output,
}

impl Reader<'_> {
    fn read_to_end(&mut self) -> io::Result<End> {
        let interrupt = Arc::new(AtomicBool::new(false));
        flag::register(SIGINT, Arc::clone(&interrupt))?;
        let (mut interrupted_at, mut was_told) = (None::<Instant>, false);
        let (mut buffer, mut news_at, mut is_first) = (vec![0; READ_SIZE], None::<Instant>, true);
        loop {
            let is_interrupted = interrupt.swap(false, Ordering::Relaxed);
            if is_interrupted && interrupted_at.replace(Instant::now()).is_some() {
                return Ok(End::GivenUp);
            }
            if !was_told && interrupted_at.is_some_and(|at| at.elapsed() >= QUIET) {
                was_told = true;
                self.show_so_far(|_| true);
                complain("the job is still running; press Ctrl-C again to stop reading");
            }
            // A failure under way is heard out. Then the job gets the broken pipe that was its due.
            if matches!(self.copy, Copying::Unread(since) if since.elapsed() >= QUIET) {
                return Ok(End::Complete);
            }
            if !wait_for_input(io::stdin(), QUIET / 8) {
                if news_at.take_if(|at| at.elapsed() >= QUIET).is_some() {
                    self.show_so_far(Report::ran_out_of_memory);
                }
                continue;
            }
            match io::stdin().read(&mut buffer) {
                Ok(0) if interrupted_at.is_some() || interrupt.load(Ordering::Relaxed) => {
                    return Ok(End::Interrupted);
                }
                Ok(0) => return Ok(End::Complete),
                Ok(len) => {
                    if std::mem::take(&mut is_first) {
                        self.output.spare(&buffer[..len]);
                    }
                    self.take(&buffer[..len]);
                    news_at = Some(Instant::now());
                }
                Err(error) if is_transient(&error) => {}
                Err(error) => return Ok(End::Fault(error)),
            }
        }
    }

    fn take(&mut self, bytes: &[u8]) {
        if matches!(self.copy, Copying::Going | Copying::Failed) {
            match pass_on(&mut io::stdout(), bytes) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                    self.copy = Copying::Unread(Instant::now());
                }
                Err(error) if self.copy == Copying::Going => {
                    complain(format!("cannot copy the input: {error}"));
                    self.copy = Copying::Failed;
                }
                _ => self.ends_line = bytes.ends_with(b"\n"),
            }
        }
        self.scanner.feed(bytes);
    }

    fn is_live(&self) -> bool {
        self.output.style.format == Format::Text && self.output.is_stream
    }

    /// A report that cannot be written is no reason to stop reading, and is tried again at the end.
    fn show_so_far(&mut self, is_worth_it: fn(&Report) -> bool) {
        let report =
            self.is_live().then(|| whyoom::diagnose(self.scanner.snapshot(), self.options));
        if let Some(report) = report.filter(is_worth_it) {
            let _ = self.show(&report);
        }
    }

    /// Shows a report, unless the last one said the same of the root failure.
    fn show(&mut self, report: &Report) -> io::Result<()> {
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
        if self.is_live() && (self.copy != Copying::Unwanted || self.shown.is_some()) {
            self.output.write(if self.ends_line { "\n" } else { "\n\n" })?;
        }
        self.output.report(report)?;
        self.shown = Some(gist);
        Ok(())
    }
}

/// Keeps the copy going, for a job that outlives whyoom.
#[cfg(unix)]
fn leave_to_cat() -> io::Result<()> {
    if io::IsTerminal::is_terminal(&io::stdin()) {
        return Ok(());
    }
    signals::Held::new([SIGINT]);
    std::process::Command::new("cat").stderr(std::process::Stdio::null()).spawn().map(drop)
}
