//! The file that `-o` names, which is replaced only if nothing else has a use for it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use crate::files::Input;
use crate::outcome::about;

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

    /// Empties the file, so this is left until there is something to put in it.
    pub(crate) fn open(&self) -> io::Result<File> {
        let objection = if self.is_input {
            Some("is also an input")
        } else if self.is(Handle::stdout()) || stamp(&self.path) != self.stamp {
            Some("is being written by something else")
        } else {
            None
        };
        let refusal =
            |why| io::Error::other(format!("{why}, so the report was not written over it"));
        let file = objection.map_or_else(|| File::create(&self.path), |why| Err(refusal(why)));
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
