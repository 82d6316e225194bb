//! A pseudo-terminal that stands in for whyoom's own as the job's output.
//!
//! It controls no process. So the job stays in the real terminal's foreground group, and reads its
//! standard input and `/dev/tty` as it would have.

use std::ffi::CString;
use std::fs::File;
use std::os::fd::OwnedFd;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::io::{self, Errno};
use rustix::process::{Pid, getpgrp};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Termios};

use super::job::Job;
use crate::signals;

/// How often to look at the stand-in while the job wants whole lines, and single keys.
const TICKS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(10)];

pub(super) struct StandIn {
    real: OwnedFd,
    master: OwnedFd,
    name: CString,
    /// As they were last seen.
    modes: Mutex<Termios>,
    /// And whether it has the terminal to itself, with no pager after it.
    job: OnceLock<(Job, bool)>,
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
        Some((
            Self { real, master, name, modes: Mutex::new(modes), job: OnceLock::new() },
            source,
            end,
        ))
    }

    fn modes(&self) -> MutexGuard<'_, Termios> {
        self.modes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn tick(&self) -> Duration {
        TICKS[usize::from(!self.modes().local_modes.contains(LocalModes::ICANON))]
    }

    pub(super) fn serve(&self, job: Job, is_alone: bool) {
        self.job.get_or_init(|| (job, is_alone));
    }

    /// The job's process group, if it is the terminal's foreground. A terminal that controls no one has no other.
    fn foreground(&self) -> Option<Pid> {
        let own = self.job.get().and_then(|(job, _)| job.own_group());
        let front = termios::tcgetpgrp(&self.real).unwrap_or_else(|_| getpgrp());
        (front == getpgrp() || Some(front) == own).then_some(front)
    }

    /// A job that sets the modes from the background is stopped, before it draws over the shell.
    pub(super) fn waits_for_foreground(&self) -> bool {
        let Some((job, _)) = self.job.get().filter(|_| self.foreground().is_none()) else {
            return false;
        };
        if self.new_modes().is_none() {
            return false;
        }
        if job.is_stopped() == Some(false) {
            signals::send(0, libc::SIGTTOU);
        }
        std::thread::sleep(TICKS[0]);
        job.is_stopped() == Some(true)
    }

    /// Keeps the two terminals alike.
    pub(super) fn follow(&self) {
        let Some(front) = self.foreground() else { return };
        let _ = self.copy_size(front);
        let _ = self.copy_modes();
        let _ = self.copy_keys();
        let own = self
            .job
            .get()
            .and_then(|&(job, is_alone)| job.own_group().filter(|&own| is_alone && own != front));
        // It may have been stopped for reading before it had the terminal.
        if let Some(own) = own
            && termios::tcsetpgrp(&self.real, own).is_ok()
        {
            signals::send_to_group(own, libc::SIGCONT);
        }
    }

    /// The job may have asked for the size before it was copied, and so is told again.
    fn copy_size(&self, group: Pid) -> io::Result<()> {
        let size = termios::tcgetwinsize(&self.real)?;
        if size != termios::tcgetwinsize(&self.master)? {
            termios::tcsetwinsize(&self.master, size)?;
            signals::send_to_group(group, libc::SIGWINCH);
        }
        Ok(())
    }

    fn new_modes(&self) -> Option<Termios> {
        let gist = |modes: &Termios| {
            let timing = [SpecialCodeIndex::VMIN, SpecialCodeIndex::VTIME];
            (
                modes.input_modes,
                modes.output_modes,
                modes.local_modes,
                timing.map(|code| modes.special_codes[code]),
            )
        };
        termios::tcgetattr(&self.master).ok().filter(|modes| gist(modes) != gist(&self.modes()))
    }

    /// curses sets the modes through its output, and reads keys from its input.
    fn copy_modes(&self) -> io::Result<()> {
        let Some(mut modes) = self.new_modes() else { return Ok(()) };
        *self.modes() = modes.clone();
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
