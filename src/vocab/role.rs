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

impl Role {
    /// As `--set task` names them.
    pub(crate) const TASKS: [(&str, Self); 4] = [
        ("training", Self::Trains),
        ("inference", Self::Infers),
        ("serving", Self::Serves),
        ("data", Self::Computes),
    ];

    pub(crate) fn of_task(name: &str) -> Option<Self> {
        Self::TASKS.into_iter().find_map(|(own, role)| (own == name).then_some(role))
    }
}

/// What a job's model is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// A large language model, whether or not it sees.
    Language,
    /// One that makes images or video.
    Diffusion,
    Speech,
    Other,
}

impl Subject {
    /// Whether the weights commonly take much of a card.
    pub(crate) fn has_large_models(self) -> bool {
        matches!(self, Self::Language | Self::Diffusion)
    }
}
