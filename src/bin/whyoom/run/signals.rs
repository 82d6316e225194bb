//! Keeps signals from ending whyoom before the job, and passes on those meant for the job.

use std::process::Child;
use std::{io, thread};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use signal_hook::iterator::Signals;

pub(super) fn catch() -> io::Result<Signals> {
    Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGWINCH])
}

pub(super) fn forward(mut signals: Signals, job: &Child) {
    // These are caught only now, so that under `nohup` the job inherits the ignoring.
    for number in [SIGHUP, SIGUSR1, SIGUSR2] {
        let _ = signals.add_signal(number);
    }
    let job = Pid::from_child(job);
    let _ = thread::Builder::new().spawn(move || {
        for number in signals.forever() {
            match (number, Signal::from_named_raw(number)) {
                (SIGWINCH, _) => super::terminal::copy_sizes(),
                // The terminal sends these to the whole foreground group, so the job has had them.
                (SIGINT | SIGQUIT, _) | (_, None) => {}
                (_, Some(signal)) => drop(kill_process(job, signal)),
            }
        }
    });
}
