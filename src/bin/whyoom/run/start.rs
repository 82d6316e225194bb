//! Starts a job, and fails to, as a shell would.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::{env, io};

use crate::outcome::complain;

const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

/// The same on every Unix.
const ENOEXEC: i32 = 8;

/// The job, or the status of one that could not start.
pub(super) fn start(
    command: &[OsString],
    prepare: impl Fn(&mut Command) -> io::Result<()>,
) -> Result<Child, u8> {
    let (program, arguments) = command.split_first().ok_or(NOT_FOUND)?;
    let spawn = |job: &mut Command| prepare(job).and_then(|()| job.args(arguments).spawn());
    let child = spawn(&mut Command::new(program)).or_else(|error| match locate(program) {
        // A script without `#!`, which not every C library hands to the shell.
        Some(script) if cfg!(unix) && error.raw_os_error() == Some(ENOEXEC) => {
            spawn(Command::new("/bin/sh").arg(script))
        }
        _ => Err(error),
    });
    child.map_err(|error| {
        let (why, status) = match (error.kind(), locate(program)) {
            (io::ErrorKind::NotFound, None) => ("command not found".to_owned(), NOT_FOUND),
            (io::ErrorKind::NotFound, Some(_)) => {
                ("the interpreter that it names was not found".to_owned(), NOT_FOUND)
            }
            _ => (error.to_string(), NOT_RUNNABLE),
        };
        complain(format!("{}: {why}", program.display()));
        status
    })
}

fn locate(program: &OsStr) -> Option<PathBuf> {
    let program = Path::new(program);
    if program.components().count() > 1 {
        return program.is_file().then(|| program.to_owned());
    }
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}
