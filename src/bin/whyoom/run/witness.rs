//! Tells the parent whether a signal went to the whole process group.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::signals;
use crate::streams::wait_until;

/// A scheduler signals a job's processes one after another, and may take this long to get here.
const DELAY: Duration = Duration::from_millis(25);

/// A signal that the parent has not asked about in this time never reached it.
const LIFE: Duration = Duration::from_millis(500);

/// The signals that are held back, and since when.
#[derive(Default)]
pub(super) struct Witness(BTreeMap<i32, Instant>);

impl Witness {
    pub(super) fn has_received(&mut self, signal: i32) -> bool {
        self.0.remove(&signal);
        wait_until(DELAY, || signals::take(signal))
    }

    pub(super) fn forget_old(&mut self) {
        for signal in signals::ALL.filter(|&signal| signals::is_waiting(signal)) {
            if self.0.entry(signal).or_insert_with(Instant::now).elapsed() > LIFE {
                self.has_received(signal);
            }
        }
    }
}
