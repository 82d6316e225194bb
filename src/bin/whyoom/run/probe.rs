//! Puts the probe where each of a job's Python processes starts it.

use std::ffi::OsString;
use std::process::Command;
use std::{env, fs, io};

use tempfile::TempDir;

use crate::outcome::complain;

/// `python/startup/sitecustomize.py` imports it by this name, which leaves the job its own `whyoom`.
const PACKAGE: &str = "_whyoom_probe";
const STARTER: &str = include_str!("../../../../python/startup/sitecustomize.py");

macro_rules! modules {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../../python/whyoom/_probe/", $name, ".py")))),+]
    };
}

#[rustfmt::skip]
const MODULES: &[(&str, &str)] = &modules!["__init__", "arrays", "counters", "frames", "growth",
    "holders", "inputs", "line", "model", "peek", "reading", "record", "reserve", "steps", "training", "watch"];

/// A copy of the probe, in a folder that only the user can read and that goes with this.
pub(super) struct Probe {
    _folder: TempDir,
    python_path: OsString,
}

impl Probe {
    /// A job is worth more than its probe, and runs without one that cannot be written.
    pub(super) fn new() -> Option<Self> {
        Self::write()
            .inspect_err(|error| complain(format!("the job runs without the probe: {error}")))
            .ok()
    }

    fn write() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("whyoom-").tempdir()?;
        let package = folder.path().join(PACKAGE);
        fs::create_dir(&package)?;
        fs::write(folder.path().join("sitecustomize.py"), STARTER)?;
        for (name, source) in MODULES {
            fs::write(package.join(name).with_extension("py"), source)?;
        }
        // An empty entry would stand for the working folder.
        let theirs = env::var_os("PYTHONPATH").filter(|path| !path.is_empty());
        let entries =
            [folder.path().to_owned()].into_iter().chain(theirs.iter().flat_map(env::split_paths));
        Ok(Self {
            python_path: env::join_paths(entries).map_err(io::Error::other)?,
            _folder: folder,
        })
    }

    pub(super) fn hand_to(&self, job: &mut Command) {
        job.env("PYTHONPATH", &self.python_path);
    }
}
