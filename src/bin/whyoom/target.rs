//! The file that `-o` names, which is replaced only if nothing else has a use for it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use crate::files::Input;
use crate::outcome::about;

/// Fewer bytes can be the same by chance.
const MIN_COMPARED: usize = 32;

pub(crate) struct Target {
    path: PathBuf,
    /// As it was when whyoom started.
    stamp: Option<(u64, SystemTime)>,
    is_input: bool,
}

impl Target {
    pub(crate) fn new(path: &Path, inputs: &[Input]) -> Self {
        let is_input = handle(path).is_some_and(|target| {
            inputs.iter().any(|input| match input {
                Input::Stdin => Handle::stdin().is_ok_and(|stdin| stdin == target),
                Input::File { path, .. } => handle(path).is_some_and(|file| file == target),
            })
        });
        Self { path: path.to_owned(), stamp: stamp(path), is_input }
    }

    pub(crate) fn is(&self, stream: io::Result<Handle>) -> bool {
        stream.is_ok_and(|stream| handle(&self.path) == Some(stream))
    }

    /// A file that starts as the input does has come in through a pipe.
    pub(crate) fn compare(&mut self, input: &[u8]) {
        let mut start = Vec::new();
        let file = self.stamp.and_then(|_| File::open(&self.path).ok());
        let is_read =
            file.is_some_and(|file| file.take(input.len() as u64).read_to_end(&mut start).is_ok());
        self.is_input |= is_read && start == input && input.len() >= MIN_COMPARED;
    }

    /// Empties the file, so this is left until there is something to put in it.
    pub(crate) fn open(&self) -> io::Result<File> {
        let objection = if self.is_input {
            Some("is also an input")
        } else if self.is(Handle::stdout())
            || stamp(&self.path) != self.stamp
            || has_writer(&self.path)
        {
            Some("is being written by something else")
        } else {
            None
        };
        let refusal =
            |why| io::Error::other(format!("{why}, so the report was not written over it"));
        // Whoever opened a descriptor has already chosen whether to empty its file.
        let is_descriptor =
            self.path.starts_with("/dev/fd") || self.path.starts_with("/proc/self/fd");
        let open = || {
            File::options()
                .create(true)
                .write(true)
                .append(is_descriptor)
                .truncate(!is_descriptor)
                .open(&self.path)
        };
        let file = objection.map_or_else(open, |why| Err(refusal(why)));
        file.map_err(|error| about(&self.path, &error))
    }
}

/// Only a regular file can be lost, and opening anything else can block.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

/// `None` while there is nothing to lose.
fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok().filter(|file| file.is_file() && file.len() > 0)?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Whether the file is where some pipeline ends, though it may still be empty. Merely to hold it
/// open, as the maker of a temporary file does, is no claim on it.
#[cfg(target_os = "linux")]
fn has_writer(path: &Path) -> bool {
    use procfs::process::{FDTarget, Process, all_processes};
    let Some(path) = path.canonicalize().ok().filter(|path| path.is_file()) else { return false };
    let writes = |process: Process| {
        let is_tee = process.stat().is_ok_and(|stat| stat.comm == "tee");
        let mut outputs =
            (1..if is_tee { 8 } else { 3 }).filter_map(|number| process.fd_from_fd(number).ok());
        outputs.any(|file| matches!(file.target, FDTarget::Path(own) if own == path))
    };
    all_processes().into_iter().flatten().flatten().any(writes)
}

#[cfg(not(target_os = "linux"))]
fn has_writer(_: &Path) -> bool {
    false
}
