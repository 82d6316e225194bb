//! Finds the files to read, and reads them in parallel.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use walkdir::WalkDir;
use whyoom::{Log, Scanner};

use crate::outcome::{Outcome, about, complain};

/// Small enough to stay in the processor's cache.
pub(crate) const READ_SIZE: usize = 64 * 1024;

/// How much of a file in a folder decides whether it is a log.
const SNIFF_LEN: usize = 4096;

/// Each thread has a stack and a heap of its own, and reading is soon bound by the disk.
const MAX_THREADS: usize = 4;

/// Files that are read before their results are passed on, in order.
const BATCH: usize = 8;

pub(crate) enum Input {
    Stdin,
    File {
        path: PathBuf,
        /// It was found in a folder, so it need not be a log.
        is_found: bool,
    },
}

impl Input {
    pub(crate) fn is_file(&self) -> bool {
        matches!(self, Self::File { .. })
    }
}

/// The files that the arguments stand for, in a stable order.
pub(crate) fn expand(paths: &[PathBuf]) -> (Vec<Input>, Outcome) {
    let (mut inputs, mut outcome) = (Vec::new(), Outcome::NoFailure);
    for path in paths {
        if path == Path::new("-") {
            inputs.push(Input::Stdin);
        } else if !path.is_dir() {
            inputs.push(Input::File { path: path.clone(), is_found: false });
        } else {
            // Links to folders are not followed, so there are no loops. Links to files are.
            let entries = WalkDir::new(path).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
                match entry {
                    Ok(entry)
                        if entry.path().is_file()
                            || !entry.path().exists() && is_named_as_log(entry.path()) =>
                    {
                        inputs.push(Input::File { path: entry.into_path(), is_found: true })
                    }
                    Ok(_) => {}
                    Err(error) => {
                        complain(error);
                        outcome = Outcome::Trouble;
                    }
                }
            }
        }
    }
    if paths.is_empty() {
        inputs.push(Input::Stdin);
    }
    (inputs, outcome)
}

/// The paths as a patch names them: through no link, and from the current folder where they are below it.
pub(crate) fn relative(paths: &[PathBuf]) -> Vec<PathBuf> {
    let below = |path: &PathBuf| {
        let (real, here) = (path.canonicalize().ok()?, Path::new(".").canonicalize().ok()?);
        real.strip_prefix(here).ok().filter(|rest| rest.file_name().is_some()).map(Path::to_owned)
    };
    paths.iter().map(|path| below(path).unwrap_or_else(|| path.clone())).collect()
}

/// Reads each input and runs `work` on it in parallel, then passes the results to `take` in order.
/// An input that cannot be read is named on standard error.
pub(crate) fn read_all<T: Send>(
    inputs: &[Input],
    work: impl Fn(Log) -> T + Sync,
    mut take: impl FnMut(T) -> io::Result<()>,
) -> io::Result<Outcome> {
    let progress =
        Progress { inputs, started: Instant::now(), read: AtomicU64::new(0), bar: OnceLock::new() };
    let threads = || std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let pool = (inputs.len() > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads()).build().ok())
        .flatten();
    let one = |input: &Input| {
        let (log, error) = read(input, &progress);
        (log.map(&work), error)
    };
    let mut outcome = Outcome::NoFailure;
    for batch in inputs.chunks(BATCH) {
        let results: Vec<_> = match &pool {
            Some(pool) => pool.install(|| batch.par_iter().map(one).collect()),
            None => batch.iter().map(one).collect(),
        };
        let pass_on = || {
            results.into_iter().try_for_each(|(result, error)| {
                if let Some(error) = error {
                    complain(error);
                    outcome = Outcome::Trouble;
                }
                result.map_or(Ok(()), &mut take)
            })
        };
        match progress.bar.get() {
            Some(Some(bar)) => bar.suspend(pass_on),
            _ => pass_on(),
        }?;
    }
    Ok(outcome)
}

/// What was read before an error is kept.
fn read(input: &Input, progress: &Progress<'_>) -> (Option<Log>, Option<io::Error>) {
    let (path, is_found, reader): (&Path, bool, Box<dyn Read>) = match input {
        Input::Stdin => (Path::new("-"), false, Box::new(io::stdin())),
        Input::File { path, is_found } => match File::open(path) {
            Ok(file) => (path, *is_found, Box::new(file)),
            Err(error) => return (None, Some(about(path, &error))),
        },
    };
    let (mut reader, mut scanner, mut buffer) = (reader, Scanner::new(), vec![0; READ_SIZE]);
    let (mut is_first, may_skip) = (true, is_found && !is_named_as_log(path));
    let error = loop {
        match reader.read(&mut buffer) {
            Ok(0) => break None,
            Ok(len) => {
                scanner.feed(&buffer[..len]);
                progress.advance(len as u64);
                let is_binary = is_first && whyoom::looks_binary(&buffer[..len.min(SNIFF_LEN)]);
                if may_skip && (is_binary || scanner.is_binary()) {
                    progress.advance(size_of_input(input).saturating_sub(len as u64));
                    return (None, None);
                }
                is_first = false;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => break Some(about(path, &error)),
        }
    };
    let is_log = error.is_none() || !is_first;
    let log = is_log.then(|| scanner.finish().named(path.to_string_lossy()));
    (log.filter(|log| !(may_skip && log.is_binary())), error)
}

/// Whether a file is a log, or holds logs, even if it looks like none: `job.log.xz`, `logs.zip`, `77.bz2`.
fn is_named_as_log(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let (rest, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_output =
        |word: &str| ["log", "logs", "out", "err", "stdout", "stderr", "output"].contains(&word);
    let says_so = rest.split(|c: char| !c.is_ascii_alphabetic()).any(is_output);
    // A scheduler ends a name in `.o` or `.e` and the job's number.
    let has_no_type = rest.rsplit_once('.').is_none_or(|(_, inner)| {
        inner == "txt" || inner.trim_start_matches(['o', 'e']).parse::<u64>().is_ok()
    });
    match extension {
        "log" | "err" => true,
        "xz" | "bz2" | "lz4" | "z" => says_so || has_no_type,
        "zip" | "7z" | "rar" | "gz" | "zst" => says_so,
        _ => false,
    }
}

fn size_of_input(input: &Input) -> u64 {
    match input {
        Input::Stdin => 0,
        Input::File { path, .. } => path.metadata().map_or(0, |metadata| metadata.len()),
    }
}

/// A bar that appears only on a terminal, and only once the work has outlasted a second.
struct Progress<'a> {
    inputs: &'a [Input],
    started: Instant,
    read: AtomicU64,
    bar: OnceLock<Option<ProgressBar>>,
}

impl Progress<'_> {
    fn advance(&self, bytes: u64) {
        let read = self.read.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if self.started.elapsed() < Duration::from_secs(1) {
            return;
        }
        let new_bar = || {
            let style =
                ProgressStyle::with_template("reading {wide_bar} {bytes} of {total_bytes}").ok()?;
            io::stderr().is_terminal().then(|| {
                ProgressBar::new(self.inputs.iter().map(size_of_input).sum()).with_style(style)
            })
        };
        self.bar.get_or_init(new_bar).iter().for_each(|bar| bar.set_position(read));
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.get().into_iter().flatten().for_each(ProgressBar::finish_and_clear);
    }
}
