//! What a caller can add to the logs.

use std::fmt;

use super::{Key, Measurements, Value};

/// Evidence from outside the logs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Settings that replace, or add to, those in the logs.
    pub settings: Vec<Setting>,
    /// What was measured while the job ran.
    pub measurements: Option<Measurements>,
    /// The program and the arguments that started the job, for a fix to correct.
    pub command: Vec<String>,
}

/// A setting of the job, parsed from text such as `batch_size=8`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub(crate) key: Key,
    pub(crate) value: Value,
}

/// Why text is no [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SettingError(pub(crate) String);

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SettingError {}
