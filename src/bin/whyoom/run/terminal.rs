//! Pseudo-terminals that stand in for whyoom's own.

use std::fs::File;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Mutex;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions, OutputModes};

/// Each real terminal, and the controlling end of its stand-in.
static STAND_INS: Mutex<Vec<(OwnedFd, OwnedFd)>> = Mutex::new(Vec::new());

/// A stand-in for `own`, if that is a terminal: the end to read, and the end for the job.
///
/// It controls no process, so the job stays in the real terminal's foreground group.
pub(super) fn open(own: impl AsFd) -> Option<(File, OwnedFd)> {
    let mut modes = termios::tcgetattr(&own).ok()?;
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).ok()?;
    fcntl_setfd(&master, FdFlags::CLOEXEC)
        .and_then(|()| pty::grantpt(&master))
        .and_then(|()| pty::unlockpt(&master))
        .ok()?;
    let name = pty::ptsname(&master, Vec::new()).ok()?;
    let terminal =
        rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())
            .ok()?;
    // The real terminal translates newlines, and they must not be translated twice.
    modes.output_modes -= OutputModes::OPOST;
    termios::tcsetattr(&terminal, OptionalActions::Now, &modes).ok()?;
    STAND_INS.lock().ok()?.push((own.as_fd().try_clone_to_owned().ok()?, master.try_clone().ok()?));
    copy_sizes();
    Some((File::from(master), terminal))
}

pub(super) fn copy_sizes() {
    for (own, master) in STAND_INS.lock().iter().flat_map(|pairs| pairs.iter()) {
        let _ = termios::tcgetwinsize(own).and_then(|size| termios::tcsetwinsize(master, size));
    }
}
