//! What the job was asked to do and has printed, and the report on that.

use std::borrow::Cow;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use whyoom::{Format, Job, Log, Measurements, Options, Report, Scanner};

use crate::args::ReportArgs;
use crate::files::{Input, READ_SIZE};
use crate::outcome::complain;
use crate::output::{Output, Stream};

/// A fault in here costs the report, and never the job's output.
pub(super) struct Transcript {
    command: Vec<String>,
    options: Options,
    printed: Mutex<Printed>,
}

#[derive(Default)]
struct Printed {
    scanner: Scanner,
    /// Each stream's unfinished line, so that the two never mix within one.
    partial: [Vec<u8>; 2],
}

impl Transcript {
    pub(super) fn new(command: &[OsString], options: Options) -> Self {
        let command = command.iter().map(|word| word.to_string_lossy()).map(Cow::into_owned);
        Self { command: command.collect(), options, printed: Mutex::default() }
    }

    /// Where the report goes. A file that the command names is the job's.
    pub(super) fn output(&self, args: &ReportArgs) -> Output {
        let parts = self
            .command
            .iter()
            .flat_map(|word| word.split(|c| " =<>;|&()'\"".contains(c)).chain([&**word]));
        let files: Vec<Input> =
            parts.map(|part| Input::File { path: part.into(), is_found: false }).collect();
        Output::new(args, Stream::Err, &files)
    }

    pub(super) fn take(&self, stream: usize, bytes: &[u8]) {
        let _ = panic::catch_unwind(|| {
            self.printed.lock().map(|mut printed| printed.take(stream, bytes)).is_ok()
        });
    }

    /// Reports if the job ran out of memory, or `always`. Returns whether it did run out.
    pub(super) fn report(&self, measured: Measurements, always: bool, output: &mut Output) -> bool {
        let report = panic::catch_unwind(AssertUnwindSafe(|| self.diagnose(measured)));
        let Some(report) =
            report.ok().flatten().filter(|report| always || report.ran_out_of_memory())
        else {
            return false;
        };
        let gap = if output.is_stream && output.style.format == Format::Text { "\n" } else { "" };
        output.write(&(gap.to_owned() + &report.render(&output.style))).unwrap_or_else(complain);
        report.ran_out_of_memory()
    }

    fn diagnose(&self, measured: Measurements) -> Option<Report> {
        let mut job = Job::new();
        job.add(self.printed.lock().ok().map(|mut printed| printed.so_far())?);
        // The command line holds settings that the job may never print.
        let mut typed = Scanner::new();
        typed.feed(self.flags().as_bytes());
        job.add(typed.finish().named("command"));
        let mut options = self.options.clone();
        options.measurements = Some(measured);
        options.command.clone_from(&self.command);
        Some(job.diagnose(&options))
    }

    /// The options and their values. Other words, such as a script, are not something the job printed.
    fn flags(&self) -> String {
        let is_option = |pair: &&[String]| {
            pair[0].starts_with("--") || pair[1].starts_with('-') || pair[1].contains('=')
        };
        let options = self.command.windows(2).filter(is_option).map(|pair| pair[1].as_str());
        options.filter(|word| !word.contains(char::is_whitespace)).collect::<Vec<_>>().join(" ")
    }
}

impl Printed {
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

    fn so_far(&mut self) -> Log {
        for stream in 0..self.partial.len() {
            if !self.partial[stream].is_empty() {
                self.take(stream, b"\n");
            }
        }
        self.scanner.snapshot()
    }
}
