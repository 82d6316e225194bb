//! What a job is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Trains,
    Infers,
    /// An inference engine owns the device, and sizes its own cache.
    Serves,
    /// It works on whole tables and arrays, and so has no batch.
    Computes,
    Unknown,
}
