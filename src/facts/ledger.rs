//! The figures that a failure's messages state.

use super::draft::Draft;
use crate::parse::{Field, Holder, Machine};
use crate::vocab::{GIB, Resource, share};

/// [`Field`] says what each figure means.
#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub(crate) requested: Option<u64>,
    /// The true request is within this many bytes of the printed one.
    pub(crate) rounding: u64,
    pub(crate) shape: Vec<u64>,
    pub(crate) dtype: Option<String>,
    pub(crate) allocated: Option<u64>,
    pub(crate) reserved: Option<u64>,
    pub(crate) idle: Option<u64>,
    pub(crate) free: Option<u64>,
    pub(crate) free_at_start: Option<u64>,
    pub(crate) total: Option<u64>,
    pub(crate) limit: Option<u64>,
    /// The size of the memory that ran out, as far as the message or a listing shows.
    pub(crate) capacity: Option<u64>,
    pub(crate) process: Option<u64>,
    pub(crate) graphs: Option<u64>,
    pub(crate) other: Option<u64>,
    pub(crate) room: Option<u64>,
    pub(crate) weights: Option<u64>,
    pub(crate) wanted: Option<u64>,
    pub(crate) fits: Option<u64>,
    /// The processes that the message lists, or that were measured.
    pub(crate) holders: Vec<Holder>,
}

impl Ledger {
    pub(super) fn new(Draft { failure, figures, holders, .. }: &Draft, machine: &Machine) -> Self {
        let listed = match failure.resource {
            Resource::Device => machine.gpus.iter().map(|gpu| gpu.total).max(),
            Resource::Host => machine.ram.as_ref().map(|ram| ram.total),
            Resource::Shm | Resource::OnChip => None,
        };
        let stated = figures.bytes(Field::Total).or(figures.bytes(Field::Limit));
        Self {
            requested: figures.bytes(Field::Requested),
            rounding: figures.get(Field::Requested).map_or(0, |size| size.error),
            allocated: figures.bytes(Field::Allocated),
            reserved: figures.bytes(Field::Reserved),
            idle: figures.bytes(Field::Idle),
            free: figures.bytes(Field::Free),
            free_at_start: figures.bytes(Field::FreeAtStart),
            total: figures.bytes(Field::Total),
            limit: figures.bytes(Field::Limit),
            capacity: stated.or(listed).filter(|&bytes| bytes > 0),
            process: figures.bytes(Field::Process),
            graphs: figures.bytes(Field::Graphs),
            other: figures.bytes(Field::Other),
            room: figures.bytes(Field::Room),
            weights: figures.bytes(Field::Weights),
            wanted: figures.bytes(Field::Wanted),
            fits: figures.bytes(Field::Fits),
            shape: figures.shape.clone(),
            dtype: figures.dtype.clone(),
            holders: holders.clone(),
        }
    }

    /// A figure as a fraction of the capacity.
    pub(crate) fn share(&self, bytes: Option<u64>) -> Option<f64> {
        Some(share(bytes?, self.capacity?))
    }

    /// Whether the request is stated, and so small that it was only the last straw.
    pub(crate) fn request_is_tiny(&self) -> bool {
        self.share(self.requested).is_some_and(|share| share < 0.02)
    }

    /// Whether the request is a pebibyte or more, which is an overflowed or unset number.
    pub(crate) fn request_is_corrupt(&self) -> bool {
        self.requested >= Some(GIB << 20)
    }

    /// Whether the request is large enough to be a cause, and not just the last to ask.
    pub(crate) fn request_is_large(&self) -> bool {
        self.share(self.requested).map_or(self.requested >= Some(GIB / 4), |share| share >= 0.05)
    }
}
