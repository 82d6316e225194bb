//! What a caller can add to the logs.

use std::fmt;

use super::{Key, Lang, Measurements, Text, Value};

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
pub struct SettingError {
    /// `None` if it is the key that is unknown.
    pub(crate) key: Option<Key>,
    pub(crate) expected: Text,
}

impl SettingError {
    /// What would have done, such as "a whole number", for a form to show beside its field.
    pub fn expected(&self, lang: Lang) -> &str {
        self.expected.get(lang)
    }
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let expected = self.expected(Lang::En);
        match self.key {
            Some(key) => write!(f, "write {key}=VALUE, where the value is {expected}"),
            None => write!(f, "unknown key; write {expected}"),
        }
    }
}

impl std::error::Error for SettingError {}
