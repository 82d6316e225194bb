//! Where the memory was when the request failed.

use super::Incident;
use crate::parse::{Field, Holder};
use crate::vocab::{Clue, FULL, Framework, GIB, MIB, share};

/// What a process holds beyond its allocator's reserve, at most: its context and libraries.
const OWN_OVERHEAD: u64 = 3 * GIB;
/// And at least. Tensors can never have it, which matters on a small card.
const CONTEXT: u64 = 512 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Tensors,
    /// In use, by whom the message does not say.
    InUse,
    /// Reserved by the framework and not in use.
    Idle,
    /// Held, but not by the framework's allocator.
    Outside,
    OtherProcesses,
    Free,
}

impl Incident {
    /// The size of the memory that ran out, as far as anything shows.
    pub(crate) fn capacity(&self) -> Option<u64> {
        let by_tool = || match self.on_device() {
            true => self.machine.gpus.iter().map(|gpu| gpu.total).max(),
            false => self.machine.ram.as_ref().map(|ram| ram.total).filter(|_| self.on_host()),
        };
        self.bytes(Field::Total)
            .or(self.bytes(Field::Limit))
            .or_else(by_tool)
            .filter(|&bytes| bytes > 0)
    }

    /// A figure as a fraction of the capacity.
    pub(crate) fn share_of_capacity(&self, bytes: Option<u64>) -> Option<f64> {
        Some(share(bytes?, self.capacity()?))
    }

    /// Whether what is allocated fills the memory, if the log tells.
    pub(crate) fn is_full(&self) -> Option<bool> {
        let context = if self.on_device() { CONTEXT } else { 0 };
        Some(share(self.bytes(Field::Allocated)?, self.capacity()?.saturating_sub(context)) >= FULL)
    }

    /// Whether the request is large enough to be a cause, and not just the last to ask.
    pub(crate) fn request_is_large(&self) -> bool {
        let by_share = self.share_of_capacity(self.requested()).map(|share| share >= 0.05);
        by_share.unwrap_or(self.requested() >= Some(GIB / 4))
    }

    /// Whether what is called allocated is all that is not free, whoever holds it.
    pub(crate) fn counts_all_processes(&self) -> bool {
        let known = self.figures.sum(Field::Allocated, Field::Free);
        self.framework == Framework::Paddle
            && self.bytes(Field::Allocated).is_some()
            && self.share_of_capacity(known).is_none_or(|share| share > 0.99)
    }

    pub(crate) fn idle(&self) -> Option<u64> {
        self.bytes(Field::Idle).or_else(|| {
            Some(self.bytes(Field::Reserved)?.saturating_sub(self.bytes(Field::Allocated)?))
        })
    }

    /// The listed process that is the failing one itself, as happens in a container.
    pub(crate) fn own_holder(&self) -> Option<&Holder> {
        let reserved =
            self.bytes(Field::Reserved).filter(|_| self.bytes(Field::Process).is_none())?;
        let could_be_own =
            self.holders.iter().filter(|holder| holder.bytes >= reserved - reserved / 100);
        could_be_own.min_by_key(|holder| holder.bytes).filter(|holder| {
            self.holders.len() == 1 || holder.bytes.saturating_sub(reserved) <= OWN_OVERHEAD
        })
    }

    /// All that the failing process holds on the device, if the message tells.
    pub(crate) fn own_process(&self) -> Option<u64> {
        self.bytes(Field::Process).or(self.own_holder().map(|holder| holder.bytes))
    }

    /// What is neither free nor in the framework's reserve.
    pub(crate) fn unaccounted(&self) -> Option<u64> {
        let known = self.figures.sum(Field::Reserved, Field::Free)?;
        Some(self.bytes(Field::Total)?.saturating_sub(known))
    }

    /// Whether a second framework in the failing process accounts for what is missing.
    pub(crate) fn has_foreign_pool(&self) -> bool {
        let is_missing =
            self.share_of_capacity(self.unaccounted()).is_none_or(|share| share >= 0.3);
        self.has(Clue::PoolTaken) && self.framework != Framework::TensorFlow && is_missing
    }

    /// What other processes hold for certain.
    pub(crate) fn other_processes(&self) -> Option<u64> {
        let known = self.own_process()?.checked_add(self.bytes(Field::Free)?)?;
        Some(self.bytes(Field::Total)?.saturating_sub(known))
    }

    /// How much more would have had to be free.
    pub(crate) fn shortfall(&self) -> Option<u64> {
        self.requested()?.checked_sub(self.bytes(Field::Free)?).filter(|&bytes| bytes > 0)
    }

    /// The parts that the message's figures account for. Empty when they account for too little.
    pub(crate) fn ledger(&self) -> Vec<(Part, u64)> {
        let counts_tensors = matches!(self.framework, Framework::PyTorch | Framework::TensorFlow)
            && self.on_device();
        let others = self
            .other_processes()
            .filter(|&bytes| self.share_of_capacity(Some(bytes)) > Some(0.01));
        let outside = self.unaccounted().map(|bytes| bytes.saturating_sub(others.unwrap_or(0)));
        let in_use = || {
            self.bytes(Field::Total)?
                .checked_sub(self.bytes(Field::Free)?)
                .filter(|_| self.bytes(Field::Allocated).is_none())
        };
        let parts = [
            (
                if counts_tensors { Part::Tensors } else { Part::InUse },
                self.bytes(Field::Allocated),
            ),
            (Part::InUse, in_use().filter(|_| outside.is_none())),
            (Part::Idle, self.idle()),
            (Part::Outside, outside.or(self.bytes(Field::Other))),
            (Part::OtherProcesses, others),
            (Part::Free, self.bytes(Field::Free)),
        ];
        let parts: Vec<(Part, u64)> =
            parts.into_iter().filter_map(|(part, bytes)| Some((part, bytes?))).collect();
        if self.capacity().is_some() && parts.iter().any(|&(part, _)| part != Part::Free) {
            parts
        } else {
            Vec::new()
        }
    }
}
