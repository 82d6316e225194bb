//! Holding signals back, taking them one at a time, and obeying them after all.
//!
//! No handler is installed, so a job inherits each signal's action as whyoom did.

#![expect(unsafe_code, reason = "neither std nor rustix has safe signal masks")]

use std::mem::MaybeUninit;
use std::ops::RangeInclusive;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use libc::{SIG_BLOCK, SIG_DFL, SIG_IGN, SIG_SETMASK, SIG_UNBLOCK, SIGCHLD, SIGPIPE, sigset_t};
use rustix::process::{Pid, getpgrp};

/// Numbers that a system lacks are left out of a set.
pub(crate) const ALL: RangeInclusive<i32> = 1..=64;

/// The signals by which a terminal suspends a job.
pub(crate) const STOPS: [i32; 3] = [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

static PIPE_WAS_IGNORED: AtomicBool = AtomicBool::new(false);

/// Rust ignores SIGPIPE before `main`, so what it was must be noted earlier still.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static NOTE_PIPE: extern "C" fn() = {
    extern "C" fn note() {
        PIPE_WAS_IGNORED.store(set_ignored(SIGPIPE, true), Ordering::Relaxed);
    }
    note
};

/// Signals that wait until they are taken, in this thread and all that it starts.
#[derive(Clone, Copy)]
pub(crate) struct Held {
    set: sigset_t,
    mask_before: sigset_t,
    child_was_ignored: bool,
}

impl Held {
    pub(crate) fn new(numbers: impl IntoIterator<Item = i32>) -> Self {
        let set = set_of(numbers);
        // While SIGCHLD is ignored, the kernel discards the statuses of children.
        let child_was_ignored = set_ignored(SIGCHLD, false);
        Self { set, mask_before: change_mask(SIG_BLOCK, &set), child_was_ignored }
    }

    /// Waits for one. Returns its number, and the process that sent it where the system says.
    pub(crate) fn next(&self) -> (i32, Option<i32>) {
        #[cfg(target_os = "linux")]
        loop {
            let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
            // SAFETY: the set is initialised, and zeros are a valid `siginfo_t`.
            let (number, sender) = unsafe {
                (libc::sigwaitinfo(&self.set, info.as_mut_ptr()), info.assume_init().si_pid())
            };
            if number > 0 {
                return (number, Some(sender));
            }
        }
        #[cfg(not(target_os = "linux"))]
        (wait_for(&self.set), None)
    }

    pub(crate) fn release(&self) {
        change_mask(SIG_SETMASK, &self.mask_before);
    }

    /// Gives a job the signals that it would have had in this process's place.
    pub(crate) fn hand_down(self, job: &mut Command) {
        let restore = move || {
            set_ignored(SIGPIPE, PIPE_WAS_IGNORED.load(Ordering::Relaxed));
            set_ignored(SIGCHLD, self.child_was_ignored);
            // SIGKILL cannot be passed on, so the kernel is asked to.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::set_parent_process_death_signal(Some(
                rustix::process::Signal::KILL,
            ));
            self.release();
            Ok(())
        };
        // SAFETY: it makes only system calls that are safe between fork and exec.
        unsafe { job.pre_exec(restore) };
    }
}

pub(crate) fn is_waiting(number: i32) -> bool {
    let mut waiting = set_of([]);
    // SAFETY: the set is initialised.
    unsafe { libc::sigpending(&mut waiting) == 0 && libc::sigismember(&waiting, number) == 1 }
}

/// Discards a held signal, and says whether there was one.
pub(crate) fn take(number: i32) -> bool {
    is_waiting(number) && wait_for(&set_of([number])) == number
}

/// To a process, or to a group if the id is 0 or negative.
pub(crate) fn send(id: i32, number: i32) {
    // SAFETY: it touches no memory.
    unsafe { libc::kill(id, number) };
}

/// `kill` takes group 1, which is a container's first, for every process.
pub(crate) fn send_to_group(group: Pid, number: i32) {
    send(if group == getpgrp() { 0 } else { -group.as_raw_pid() }, number);
}

/// Ends or stops this process, as the signal does by default.
pub(crate) fn obey(number: i32) {
    set_ignored(number, false);
    send(std::process::id().cast_signed(), number);
    let mask = change_mask(SIG_UNBLOCK, &set_of([number]));
    change_mask(SIG_SETMASK, &mask);
}

fn set_of(numbers: impl IntoIterator<Item = i32>) -> sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: zeros are a valid set, and `sigaddset` checks each number.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        for number in numbers {
            libc::sigaddset(set.as_mut_ptr(), number);
        }
        set.assume_init()
    }
}

/// Returns the mask as it was.
fn change_mask(how: i32, set: &sigset_t) -> sigset_t {
    let mut before = set_of([]);
    // SAFETY: both sets are initialised.
    unsafe { libc::pthread_sigmask(how, set, &mut before) };
    before
}

fn wait_for(set: &sigset_t) -> i32 {
    let mut number = 0;
    // SAFETY: the set is initialised.
    unsafe { libc::sigwait(set, &mut number) };
    number
}

/// Makes a signal ignored, or gives it its default action. Returns whether it was ignored.
fn set_ignored(number: i32, is_ignored: bool) -> bool {
    // SAFETY: neither action runs any code.
    unsafe { libc::signal(number, if is_ignored { SIG_IGN } else { SIG_DFL }) == SIG_IGN }
}
