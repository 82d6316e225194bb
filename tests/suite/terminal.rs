//! A real pseudo-terminal, and a way to wait for output.

use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::process::Child;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal};
use rustix::pty::{self, OpenptFlags};

/// The end that a terminal emulator holds, and the end that programs get.
pub(crate) fn open() -> (File, File) {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).unwrap();
    let name = pty::ptsname(&master, Vec::new()).unwrap();
    let terminal =
        rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())
            .unwrap();
    (master.into(), terminal.into())
}

/// Reads up to and including `words`. The long wait only keeps a broken test from hanging.
#[track_caller]
pub(crate) fn read_until(source: &mut (impl Read + AsFd), words: &str) -> String {
    let mut seen = Vec::new();
    while !seen.ends_with(words.as_bytes()) {
        let is_ready = poll(
            &mut [PollFd::new(source, PollFlags::IN)],
            Some(&Timespec { tv_sec: 60, tv_nsec: 0 }),
        )
        .unwrap()
            > 0;
        let mut byte = [0];
        assert!(
            is_ready && source.read_exact(&mut byte).is_ok(),
            "no {words:?} in {:?}",
            String::from_utf8_lossy(&seen)
        );
        seen.extend(byte);
    }
    String::from_utf8_lossy(&seen).into_owned()
}

pub(crate) fn send(child: &Child, signal: Signal) {
    rustix::process::kill_process(Pid::from_child(child), signal).unwrap();
}
