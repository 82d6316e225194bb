//! A pseudo-terminal that stands in for whyoom's own as the job's output.
//!
//! It controls no process. So the job stays in the real terminal's foreground group, and reads its
//! standard input and `/dev/tty` as it would have.

use std::ffi::CString;
use std::fs::File;
use std::os::fd::OwnedFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::{self, Errno};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios};

use crate::signals;

/// How often to look at the stand-in while the job wants whole lines, and single keys.
const TICKS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(10)];

pub(super) struct StandIn {
    real: OwnedFd,
    master: OwnedFd,
    name: CString,
    /// As they were last seen.
    modes: Mutex<Termios>,
}

impl StandIn {
    /// A stand-in for `real`, if that is a terminal, with the end to read and the end for the job.
    pub(super) fn open(real: &File) -> Option<(Self, OwnedFd, OwnedFd)> {
        let mut modes = termios::tcgetattr(real).ok()?;
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).ok()?;
        pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).ok()?;
        let name = pty::ptsname(&master, Vec::new()).ok()?;
        let end = rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY, Mode::empty()).ok()?;
        // The real terminal translates newlines, and they must not be translated twice.
        modes.output_modes -= OutputModes::OPOST;
        termios::tcsetattr(&end, OptionalActions::Now, &modes).ok()?;
        termios::tcsetwinsize(&end, termios::tcgetwinsize(real).ok()?).ok()?;
        let (real, source) = (real.try_clone().ok()?.into(), master.try_clone().ok()?);
        Some((Self { real, master, name, modes: Mutex::new(modes) }, source, end))
    }

    fn modes(&self) -> MutexGuard<'_, Termios> {
        self.modes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn tick(&self) -> Duration {
        TICKS[usize::from(!self.modes().local_modes.contains(LocalModes::ICANON))]
    }

    /// The job may have asked for the size before it was copied, and so is told again.
    pub(super) fn resize(&self) {
        if let Ok(size) = termios::tcgetwinsize(&self.real)
            && termios::tcgetwinsize(&self.master).is_ok_and(|old| old != size)
            && termios::tcsetwinsize(&self.master, size).is_ok()
        {
            signals::send(0, libc::SIGWINCH);
        }
    }

    /// Does to the real terminal what the job has done to the stand-in.
    pub(super) fn follow(&self) {
        let is_background =
            termios::tcgetpgrp(&self.real).is_ok_and(|group| group != rustix::process::getpgrp());
        if !is_background {
            let _ = self.copy_modes();
            let _ = self.copy_keys();
        }
    }

    /// curses sets the modes through its output, and reads keys from its input.
    fn copy_modes(&self) -> io::Result<()> {
        let gist = |modes: &Termios| {
            let timing = [SpecialCodeIndex::VMIN, SpecialCodeIndex::VTIME];
            (
                modes.input_modes,
                modes.output_modes,
                modes.local_modes,
                timing.map(|code| modes.special_codes[code]),
            )
        };
        let (mut known, mut modes) = (self.modes(), termios::tcgetattr(&self.master)?);
        if gist(&modes) == gist(&known) {
            return Ok(());
        }
        *known = modes.clone();
        let translates = termios::tcgetattr(&self.real)?.output_modes.contains(OutputModes::OPOST);
        modes.output_modes.set(OutputModes::OPOST, translates);
        termios::tcsetattr(&self.real, OptionalActions::Now, &modes)
    }

    /// A pager reads keys from its output's terminal. Keys that nobody waits for there are left.
    fn copy_keys(&self) -> io::Result<()> {
        if io::ioctl_fionread(&self.real)? == 0 {
            return Ok(());
        }
        let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK;
        let probe = rustix::fs::open(&self.name, flags, Mode::empty())?;
        // Linux refuses even an empty read while another reader is waiting.
        if io::read(probe, &mut [0u8; 0]) == Err(Errno::AGAIN) {
            let mut keys = [0; 256];
            let len = io::read(&self.real, &mut keys)?;
            io::write(&self.master, &keys[..len])?;
        }
        Ok(())
    }
}
