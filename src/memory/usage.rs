//! Where the memory was when the request failed.

use crate::facts::{Facts, Holder, Ledger, Probe};
use crate::tools::Trait;
use crate::vocab::{Clue, Framework, GIB, Kind, MIB, ids, share};

/// With this share of it in use a memory is full: the rest is what a job needs to move in.
pub(crate) const FULL: f64 = 0.75;
/// What a process holds beyond its allocator's reserve, at most: its context and libraries.
const OWN_OVERHEAD: u64 = 3 * GIB;
/// And at least. Tensors can never have it, which matters on a small card.
const CONTEXT: u64 = 512 * MIB;

#[derive(Clone, Debug)]
pub(crate) struct Usage {
    /// Whether what is allocated fills the memory, if the log tells.
    pub(crate) is_full: Option<bool>,
    /// Whether what is called allocated is all that is not free, whoever holds it.
    pub(crate) counts_all_processes: bool,
    pub(crate) idle: Option<u64>,
    /// The listed process that is the failing one itself, as happens in a container.
    pub(crate) own_holder: Option<Holder>,
    /// What the failing process holds beside its allocator's reserve.
    pub(crate) beside_allocator: Option<u64>,
    /// What is neither free nor in the framework's reserve.
    pub(crate) unaccounted: Option<u64>,
    /// Whether a second framework in the failing process accounts for that.
    pub(crate) has_foreign_pool: bool,
    /// What other processes hold for certain.
    pub(crate) other_processes: Option<u64>,
    /// What was not free before the job had allocated anything.
    pub(crate) taken_at_start: Option<u64>,
    /// How much more would have had to be free.
    pub(crate) shortfall: Option<u64>,
}

ids! {
    pub(crate) Part {
        Tensors = "tensors",
        /// In use, by whom the message does not say.
        InUse = "in_use",
        /// Reserved by the framework and not in use.
        Idle = "idle",
        /// Held, but not by the framework's allocator.
        Outside = "outside",
        OtherProcesses = "other_processes",
        Free = "free",
    }
}

impl Usage {
    pub(super) fn of(Facts { failure, job, ledger, clues, measured, .. }: &Facts) -> Self {
        let Ledger { allocated, reserved, free, total, .. } = *ledger;
        let with_free = |bytes: Option<u64>| bytes?.checked_add(free?);
        let less = |whole: Option<u64>, part: Option<u64>| Some(whole?.saturating_sub(part?));
        let room = less(ledger.capacity, Some(if failure.on_device() { CONTEXT } else { 0 }));
        let own_holder = own_holder(ledger);
        let process = ledger.process.or(own_holder.map(|holder| holder.bytes));
        let taken = |free: Option<u64>| total?.checked_sub(free?);
        let unaccounted = less(total, with_free(reserved));
        Self {
            is_full: allocated.zip(room).map(|(used, room)| share(used, room) >= FULL),
            counts_all_processes: job.has(Trait::CountsAllProcesses)
                && allocated.is_some()
                && ledger.share(with_free(allocated)).is_none_or(|share| share > 0.99),
            idle: ledger.idle.or(less(reserved, allocated)),
            own_holder: own_holder.cloned(),
            beside_allocator: less(process, reserved),
            unaccounted,
            has_foreign_pool: failure.framework != Framework::TensorFlow
                && match ledger.share(unaccounted) {
                    None => clues.has(Clue::PoolTaken),
                    Some(share) if clues.has(Clue::PoolTaken) => share >= 0.3,
                    Some(share) => {
                        share >= 0.5 && clues.has(Clue::BesidePool) && ledger.holders.is_empty()
                    }
                },
            other_processes: less(total, with_free(process))
                .or(measured.as_ref().and_then(|measured| measured.others)),
            taken_at_start: taken(free.filter(|_| failure.is(Kind::StartupShare)))
                .or(taken(ledger.free_at_start)),
            shortfall: less(ledger.requested, free).filter(|&bytes| bytes > 0),
        }
    }

    /// What the model and its passes can have of the memory.
    pub(super) fn room(&self, capacity: u64, Facts { failure, ledger, probe, .. }: &Facts) -> u64 {
        let taken = match probe {
            // The interpreter, its libraries and the gaps in its heap.
            Some(probe) if failure.on_host() => {
                ledger.allocated.map_or(capacity, |used| used.saturating_sub(probe.found))
            }
            _ => self
                .unaccounted
                .unwrap_or(CONTEXT.saturating_add(self.other_processes.unwrap_or(0))),
        };
        let room = capacity.saturating_sub(taken);
        let room = ledger.limit.map_or(room, |limit| room.min(limit));
        room.saturating_sub(probe.as_ref().map_or(0, Probe::aside))
    }

    /// The parts that the message's figures account for. Empty when they account for too little.
    pub(crate) fn parts(&self, Facts { failure, job, ledger, .. }: &Facts) -> Vec<(Part, u64)> {
        let counts_tensors = job.has(Trait::CountsTensors) && failure.on_device();
        let others = self.other_processes.filter(|&bytes| ledger.share(Some(bytes)) > Some(0.01));
        let outside = self.unaccounted.map(|bytes| bytes.saturating_sub(others.unwrap_or(0)));
        let not_free = ledger.total.zip(ledger.free).and_then(|(all, free)| all.checked_sub(free));
        let parts = [
            (if counts_tensors { Part::Tensors } else { Part::InUse }, ledger.allocated),
            (Part::InUse, not_free.filter(|_| ledger.allocated.is_none() && outside.is_none())),
            (Part::Idle, self.idle),
            (Part::Outside, outside.or(ledger.other)),
            (Part::OtherProcesses, others),
            (Part::Free, ledger.free),
        ];
        let parts: Vec<(Part, u64)> =
            parts.into_iter().filter_map(|(part, bytes)| Some((part, bytes?))).collect();
        let tells_use = parts.iter().any(|&(part, _)| part != Part::Free);
        if tells_use && ledger.capacity.is_some() { parts } else { Vec::new() }
    }
}

fn own_holder(ledger: &Ledger) -> Option<&Holder> {
    let reserved = ledger.reserved.filter(|_| ledger.process.is_none())?;
    let could_be_own = ledger.holders.iter().filter(|own| own.bytes >= reserved - reserved / 100);
    could_be_own.min_by_key(|holder| holder.bytes).filter(|holder| {
        ledger.holders.len() == 1 || holder.bytes.saturating_sub(reserved) <= OWN_OVERHEAD
    })
}
