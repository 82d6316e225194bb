//! The figures and names that a message states.

use crate::vocab::{Size, ids};

ids! {
    /// A figure, with the name by which templates refer to it.
    pub(crate) Field {
        Requested = "requested",
        /// What the message calls allocated or in use.
        Allocated = "allocated",
        /// Includes `Allocated`.
        Reserved = "reserved",
        /// Reserved and not allocated.
        Idle = "idle",
        Free = "free",
        /// Free before the job had allocated anything.
        FreeAtStart = "free_at_start",
        Total = "total",
        /// A cap below the total.
        Limit = "limit",
        /// The driver's count for the failing process.
        Process = "process",
        /// The part of `Allocated` in the pools of CUDA graphs.
        Graphs = "graphs",
        /// In use, but not by the allocator that failed.
        Other = "other",
        /// What is left of an engine's budget or an arena, which is not the device's free memory.
        Room = "room",
        /// The model's weights, or a compiled program's arguments.
        Weights = "weights",
        /// The largest piece that is free.
        LargestPiece = "piece",
        /// The device's number.
        Index = "index",
        /// A count that was asked for: tokens, requests or threads.
        Wanted = "wanted",
        /// The count that would have fitted.
        Fits = "fits",
        /// Any other number that a dialect needs for a moment.
        Scratch = "scratch",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Figures {
    sizes: Vec<(Field, Size)>,
    pub(crate) operator: Option<String>,
    pub(crate) dtype: Option<String>,
    /// Of a process, an allocator or a backend.
    pub(crate) name: Option<String>,
    pub(crate) shape: Vec<u64>,
}

impl Figures {
    pub(crate) fn get(&self, field: Field) -> Option<Size> {
        self.sizes.iter().find(|(key, _)| *key == field).map(|&(_, size)| size)
    }

    pub(crate) fn bytes(&self, field: Field) -> Option<u64> {
        self.get(field).map(|size| size.bytes)
    }

    pub(crate) fn take(&mut self, field: Field) -> Option<u64> {
        let bytes = self.bytes(field);
        self.sizes.retain(|(key, _)| *key != field);
        bytes
    }

    pub(crate) fn set(&mut self, field: Field, size: Size) {
        self.take(field);
        self.sizes.push((field, size));
    }

    /// Sets a figure that follows from others, if they were stated.
    pub(crate) fn derive(&mut self, field: Field, bytes: Option<u64>) {
        if let Some(bytes) = bytes {
            self.set(field, Size::exact(bytes));
        }
    }

    pub(crate) fn sum(&self, first: Field, second: Field) -> Option<u64> {
        self.bytes(first)?.checked_add(self.bytes(second)?)
    }

    /// How many figures are known.
    pub(crate) fn count(&self) -> usize {
        self.sizes.len() + usize::from(!self.shape.is_empty())
    }

    /// Takes from `other` what is not known yet.
    pub(crate) fn fill_from(&mut self, other: &Self) {
        for &(field, size) in &other.sizes {
            if self.get(field).is_none() {
                self.sizes.push((field, size));
            }
        }
        self.operator = self.operator.take().or_else(|| other.operator.clone());
        self.dtype = self.dtype.take().or_else(|| other.dtype.clone());
        self.name = self.name.take().or_else(|| other.name.clone());
        if self.shape.is_empty() {
            self.shape.clone_from(&other.shape);
        }
    }
}
