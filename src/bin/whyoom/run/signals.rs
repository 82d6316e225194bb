//! Keeps signals from ending whyoom before the job, and passes on those meant for the job.

use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, thread};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Passes signals on until it is dropped. After that they act on whyoom itself.
pub(super) struct Forwarding {
    has_ended: Arc<AtomicBool>,
}

/// Under `nohup` or `&` some of these are ignored, which the job inherits only if they are not yet
/// caught when it starts.
const MAY_BE_IGNORED: [i32; 5] = [SIGINT, SIGQUIT, SIGHUP, SIGUSR1, SIGUSR2];

/// Catches what can be caught before the job starts.
pub(super) fn catch() -> io::Result<Signals> {
    let ignored = ignored_mask().unwrap_or(u64::MAX);
    let heeded = MAY_BE_IGNORED.into_iter().filter(|number| ignored & (1 << (number - 1)) == 0);
    Signals::new(heeded.chain([SIGTERM, SIGWINCH]))
}

/// A bit for each ignored signal, where the system says.
fn ignored_mask() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return Some(procfs::process::Process::myself().ok()?.status().ok()?.sigign);
    #[cfg(not(target_os = "linux"))]
    None
}

pub(super) fn forward(mut signals: Signals, job: &Child) -> Forwarding {
    for number in MAY_BE_IGNORED {
        let _ = signals.add_signal(number);
    }
    let forwarding = Forwarding { has_ended: Arc::default() };
    let (job, has_ended) = (Pid::from_child(job), Arc::clone(&forwarding.has_ended));
    let _ = thread::Builder::new().spawn(move || {
        for number in signals.forever() {
            match (number, Signal::from_named_raw(number)) {
                (SIGWINCH, _) => super::terminal::copy_sizes(),
                // The terminal sends these to the whole foreground group, so the job has had them.
                (SIGINT | SIGQUIT, _) | (_, None) => {}
                _ if has_ended.load(Ordering::SeqCst) => drop(emulate_default_handler(number)),
                (_, Some(signal)) => drop(kill_process(job, signal)),
            }
        }
    });
    forwarding
}

impl Drop for Forwarding {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::SeqCst);
    }
}
